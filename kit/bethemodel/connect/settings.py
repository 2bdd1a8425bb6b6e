"""The settings that point a client at the desk, as lines for a shell."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from bethemodel.connect import agents


@dataclass(frozen=True)
class _Shell:
    assign: Callable[[str, str], str]
    comment: str
    bypass_proxy: str  # adds the desk's host to the user's own exceptions


def _bash(name: str, value: str) -> str:
    return f"export {name}={shlex.quote(value)}"


def _fish(name: str, value: str) -> str:
    escaped = re.sub(r"['\\]", r"\\\g<0>", value)
    return f"set -gx {name} '{escaped}'"


def _powershell(name: str, value: str) -> str:
    escaped = re.sub("['‘’‚‛]", r"\g<0>\g<0>", value)  # it takes curly quotes for straight ones
    return f"$env:{name} = '{escaped}'"


def _cmd(name: str, value: str) -> str:
    # No escape for these works both at the prompt and in a batch file.
    if re.search(r"[%!]", value) or ('"' in value and re.search(r"[&|<>^]", value)):
        raise ValueError(f"The value of {name} cannot be written safely for cmd. Use PowerShell.")
    return f'set "{name}={value}"'


_SHELLS = {
    "bash": _Shell(_bash, "#", 'export no_proxy="127.0.0.1,${no_proxy:-${NO_PROXY:-}}"\nexport NO_PROXY="$no_proxy"'),
    "fish": _Shell(
        _fish, "#", "set -gx no_proxy (string join , 127.0.0.1 $no_proxy $NO_PROXY)\nset -gx NO_PROXY $no_proxy"
    ),
    "powershell": _Shell(_powershell, "#", '$env:NO_PROXY = "127.0.0.1,$env:NO_PROXY"'),
    "cmd": _Shell(_cmd, "rem", 'set "NO_PROXY=127.0.0.1,%NO_PROXY%"'),
}
SHELLS = tuple(_SHELLS)
AGENTS = tuple(agents.KNOWN)


def script(base_url: str, api_key: str, shell: str, agent: str | None = None, wire: str | None = None) -> str:
    """Lines that set an agent's variables, or else the standard ones of OpenAI's and Anthropic's clients.

    They start nothing: an agent's command line follows as a comment.
    """
    if shell not in _SHELLS:
        raise ValueError(f"There are no settings for the shell {shell!r}. Choose from {', '.join(SHELLS)}.")
    if not (base_url + api_key).isprintable():
        raise ValueError("The address and the key must each be one line of printable text.")
    syntax = _SHELLS[shell]
    setup = agents.endpoint_config(agent, base_url, api_key, wire) if agent else standard_variables(base_url, api_key)
    lines = [*(syntax.assign(name, value) for name, value in setup.variables.items()), syntax.bypass_proxy]
    if agent:
        # Only Codex has settings. Its -c overrides one for a single run, and leaves the user's file alone.
        values = {name: str(v).lower() if isinstance(v, bool) else v for name, v in setup.settings.items()}
        overrides = [word for name, value in values.items() for word in ("-c", f"{name}={value}")]
        lines.append(f"{syntax.comment} Then run: {shlex.join([agent, *setup.flags, *overrides])}")
    return "\n".join(lines) + "\n"


def standard_variables(base_url: str, api_key: str) -> agents.Setup:
    variables = {
        "OPENAI_BASE_URL": base_url,
        "OPENAI_API_KEY": api_key,
        "ANTHROPIC_BASE_URL": agents.origin(base_url),
        "ANTHROPIC_API_KEY": api_key,
    }
    return agents.Setup(variables)
