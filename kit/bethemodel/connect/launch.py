"""Starting an agent apart from the user's own settings, logins and keys."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from bethemodel import home
from bethemodel.connect.agents import Agent, Setup

# Whatever could send a request elsewhere, or let an agent sign in as the user.
_WITHHELD = re.compile(
    r"(OPENAI|AZURE_OPENAI|ANTHROPIC|CLAUDE|CODEX|COPILOT|OPENCODE|OTEL)_.*|CLAUDECODE"
    r"|.*_(API_KEY|TOKEN|PROXY)|AWS_.*(KEY|TOKEN).*",
    re.IGNORECASE,
)


def environment(inherited: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in inherited.items() if not _WITHHELD.fullmatch(name)}
    # A proxy can also come from the system's settings. And the practice project's tests need a `python`.
    path = os.pathsep.join(filter(None, [kept.get("PATH"), str(Path(sys.executable).parent)]))
    return kept | dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost") | {"PATH": path}


def run(program: str, agent: Agent, reach: Setup, project: Path, arguments: Sequence[str], *, trusted: bool) -> int:
    """Run the agent to its end, and return its exit status. Its settings and transcripts are then deleted."""
    # Not in the system's temporary folder, where Codex will not put the helpers that it needs.
    with tempfile.TemporaryDirectory(
        prefix="agent-", dir=home.folder().absolute(), ignore_cleanup_errors=True
    ) as folder:
        apart = agent.isolate(reach, Path(folder), [str(project)] if trusted else [])
        for path, text in apart.files.items():
            path.write_text(text, encoding="utf-8")
        variables = {**environment(os.environ), **reach.variables, **apart.variables, "PWD": str(project)}
        command = [program, *reach.flags, *apart.flags, *arguments]
        status = _run_to_end(command, project, variables)
    return status if status >= 0 else 128 - status  # as shells report a signal


def _run_to_end(command: list[str], project: Path, variables: dict[str, str]) -> int:
    """Ctrl+C reaches the agent from the terminal, and is the agent's to act on. An order to end is passed on."""
    before = {signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None)}  # the agent would inherit SIG_IGN
    try:
        with subprocess.Popen(command, cwd=project, env=variables) as process:
            for ending in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
                before[ending] = signal.signal(ending, lambda *_: process.terminate())
            return process.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
