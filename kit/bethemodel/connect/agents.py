"""What each real agent must be told so that it talks to the desk, stays offline and waits for a person."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

MODEL = "human"
_WINDOW = 128_000  # tokens. Unless they are told, some agents warn that they do not know the model.
_PATIENCE = 24 * 60 * 60 * 1000  # a day, in milliseconds. JavaScript's timers overflow at about 25 days.


@dataclass(frozen=True)
class Setup:
    variables: Mapping[str, str]
    flags: tuple[str, ...] = ()
    settings: Mapping[str, object] = field(default_factory=dict)  # what an agent will not take from variables
    files: Mapping[Path, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Agent:
    title: str
    package: str  # its name on npm
    wires: tuple[str, ...]  # the first is the default
    endpoint_config: Callable[[str, str, str], Setup]  # (base URL, key, wire): points it at the desk
    isolate: Callable[[Setup, Path, list[str]], Setup]  # (that, empty folder, trusted projects): settings of its own


def origin(base_url: str) -> str:
    """Anthropic's clients add /v1 themselves."""
    return base_url.removesuffix("/v1")


def _reach_copilot(base_url: str, api_key: str, wire: str) -> Setup:
    variables = {
        "COPILOT_PROVIDER_TYPE": "openai",
        "COPILOT_PROVIDER_BASE_URL": base_url,
        "COPILOT_PROVIDER_API_KEY": api_key,
        "COPILOT_PROVIDER_WIRE_API": "responses" if wire == "responses" else "completions",
        "COPILOT_MODEL": MODEL,
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": str(_WINDOW),
        "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS": "16000",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_NATIVE_HTTP_TIMEOUT_MS": str(_PATIENCE),
    }
    return Setup(variables)


def _isolate_copilot(endpoint_config: Setup, folder: Path, trusted: list[str]) -> Setup:
    config = {"trustedFolders": trusted, "banner": "never"}
    return Setup({"COPILOT_HOME": str(folder)}, files={folder / "config.json": json.dumps(config)})


def _reach_codex(base_url: str, api_key: str, wire: str) -> Setup:
    settings = {
        "model": MODEL,
        "model_provider": "desk",
        "model_providers.desk.name": "desk",
        "model_providers.desk.base_url": base_url,
        "model_providers.desk.env_key": "BETHEMODEL_API_KEY",
        "model_providers.desk.wire_api": wire,
        "model_providers.desk.stream_idle_timeout_ms": _PATIENCE,
        "check_for_update_on_startup": False,
        "analytics.enabled": False,
        "feedback.enabled": False,
    }
    return Setup({"BETHEMODEL_API_KEY": api_key}, settings=settings)


def _isolate_codex(endpoint_config: Setup, folder: Path, trusted: list[str]) -> Setup:
    # A login shell resets PATH, and may then have no `python`.
    settings = {**endpoint_config.settings, "approval_policy": "on-request", "allow_login_shell": False}
    lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
    for project in trusted:
        lines += [f"[projects.{json.dumps(project, ensure_ascii=False)}]", 'trust_level = "trusted"']
    # Without --no-daemon it leaves processes running after it ends.
    return Setup({"CODEX_HOME": str(folder)}, ("--no-daemon",), files={folder / "config.toml": "\n".join(lines)})


def _reach_claude(base_url: str, api_key: str, wire: str) -> Setup:
    variables = {
        "ANTHROPIC_BASE_URL": origin(base_url),
        "ANTHROPIC_AUTH_TOKEN": api_key,
        "ANTHROPIC_API_KEY": "",  # a real one would be sent as well
        "ANTHROPIC_MODEL": MODEL,
        "CLAUDE_CODE_MAX_CONTEXT_TOKENS": str(_WINDOW),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "API_TIMEOUT_MS": str(_PATIENCE),
        "API_FORCE_IDLE_TIMEOUT": "0",
        "CLAUDE_STREAM_IDLE_TIMEOUT_MS": str(_PATIENCE),
        "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS": str(_PATIENCE),
    }
    # Its automatic mode needs a check that only its maker's servers offer. This mode asks the user.
    return Setup(variables, ("--permission-mode", "default"))


def _isolate_claude(endpoint_config: Setup, folder: Path, trusted: list[str]) -> Setup:
    projects = {Path(project).as_posix(): {"hasTrustDialogAccepted": True} for project in trusted}
    state = {"hasCompletedOnboarding": True, "projects": projects}
    settings = {"disableDeepLinkRegistration": "disable"}  # or it registers itself with the user's desktop
    files = {folder / ".claude.json": json.dumps(state), folder / "settings.json": json.dumps(settings)}
    return Setup({"CLAUDE_CONFIG_DIR": str(folder)}, files=files)


def _reach_opencode(base_url: str, api_key: str, wire: str) -> Setup:
    options = {"baseURL": base_url, "apiKey": api_key, "headerTimeout": False, "chunkTimeout": _PATIENCE}
    config = {
        "model": f"desk/{MODEL}",
        "enabled_providers": ["desk"],
        "provider": {"desk": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {MODEL: {}}}},
        "permission": {"bash": "ask", "edit": "ask", "webfetch": "ask"},  # by default it asks for none of these
        "share": "disabled",
    }
    switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    return Setup({"OPENCODE_CONFIG_CONTENT": json.dumps(config)} | {f"OPENCODE_DISABLE_{s}": "1" for s in switches})


def _isolate_opencode(endpoint_config: Setup, folder: Path, trusted: list[str]) -> Setup:
    folders = {f"XDG_{kind.upper()}_HOME": str(folder / kind) for kind in ("config", "data", "state", "cache")}
    # It would still look in ~/.opencode, and at Claude Code's settings. Moving HOME itself breaks version managers.
    return Setup(folders | {"OPENCODE_TEST_HOME": str(folder), "OPENCODE_DISABLE_CLAUDE_CODE": "1"})


KNOWN = {
    "copilot": Agent("Copilot CLI", "@github/copilot", ("chat", "responses"), _reach_copilot, _isolate_copilot),
    "codex": Agent("Codex", "@openai/codex", ("responses",), _reach_codex, _isolate_codex),
    "claude": Agent("Claude Code", "@anthropic-ai/claude-code", ("messages",), _reach_claude, _isolate_claude),
    "opencode": Agent("opencode", "opencode-ai", ("chat",), _reach_opencode, _isolate_opencode),
}


def endpoint_config(name: str, base_url: str, api_key: str, wire: str | None = None) -> Setup:
    """What points the agent at the desk. Raises ValueError for an agent or a wire that is not known."""
    if name not in KNOWN:
        raise ValueError(f"There are no settings for {name!r}. Choose from {', '.join(KNOWN)}.")
    agent = KNOWN[name]
    if wire is not None and wire not in agent.wires:
        raise ValueError(f"{agent.title} cannot use --wire {wire} here. Choose {' or '.join(agent.wires)}.")
    return agent.endpoint_config(base_url, api_key, wire or agent.wires[0])
