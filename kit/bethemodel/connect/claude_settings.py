"""Claude Code's settings, which outrank its environment: an `env` block in them can name a paid gateway.

The order is managed settings, `--settings`, the project's, and the user's. So the desk's address is given by
`--settings` too, and only managed settings can overrule it.
"""

import contextlib
import os
import plistlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bethemodel._system.text_files import read_text
from bethemodel.core.json_text import parse_json
from bethemodel.i18n import _

# With any of these set, Claude Code does not use ANTHROPIC_BASE_URL. An empty value cancels one.
PROVIDER_SWITCHES = (
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
    "ANTHROPIC_UNIX_SOCKET",
)
_OFF = ("", "0", "false", "no", "off")

MANAGED_FOLDER = Path(
    {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}.get(
        sys.platform, "/etc/claude-code"
    )
)
MANAGED_PREFERENCES_FOLDER = Path("/Library/Managed Preferences")  # where macOS keeps a device's profiles
_PREFERENCES_FILE = "com.anthropic.claudecode.plist"
_REGISTRY_KEY = r"SOFTWARE\Policies\ClaudeCode"


def check_managed_settings() -> None:
    """Raise ValueError if an administrator has chosen where Claude Code sends its requests."""
    for place, settings in _managed_settings():
        variables = settings.get("env") if isinstance(settings, dict) else None
        if not isinstance(variables, dict):
            continue
        for name in ("ANTHROPIC_BASE_URL", *PROVIDER_SWITCHES):
            if str(variables.get(name) or "").lower() not in _OFF:
                message = _(
                    "Claude Code's managed settings, in {place}, set {name}. Your prompts could go to that provider, "
                    "which may charge for them, and not to the desk. Use another agent, or ask your administrator."
                )
                raise ValueError(message.format(place=place, name=name))


def _managed_settings() -> Iterator[tuple[str, Any]]:
    """Yield each source's place and its settings. One that cannot be read is left out: Claude Code cannot use it."""
    for path in [MANAGED_FOLDER / "managed-settings.json", *MANAGED_FOLDER.glob("managed-settings.d/[!.]*.json")]:
        with contextlib.suppress(OSError, ValueError):
            yield str(path), parse_json(read_text(path))
    for folder in (MANAGED_PREFERENCES_FOLDER, MANAGED_PREFERENCES_FOLDER / os.environ.get("USER", "")):
        path = folder / _PREFERENCES_FILE
        with contextlib.suppress(OSError, ValueError):
            yield str(path), plistlib.loads(path.read_bytes())
    if sys.platform == "win32":
        import winreg

        for name, root in {"HKLM": winreg.HKEY_LOCAL_MACHINE, "HKCU": winreg.HKEY_CURRENT_USER}.items():
            with contextlib.suppress(OSError, ValueError), winreg.OpenKey(root, _REGISTRY_KEY) as key:
                yield f"{name}\\{_REGISTRY_KEY}", parse_json(str(winreg.QueryValueEx(key, "Settings")[0]))
