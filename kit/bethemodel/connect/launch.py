"""Starting an agent apart from the user's own settings, logins and keys."""

import contextlib
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bethemodel._system import home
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
    with _settings_folder() as folder:
        apart = agent.isolate(reach, folder, [str(project)] if trusted else [])
        for path, text in apart.files.items():
            path.write_text(text, encoding="utf-8")
        variables = {**environment(os.environ), **reach.variables, **apart.variables, "PWD": str(project)}
        command = [program, *reach.flags, *apart.flags, *arguments]
        status = _run_to_end(command, project, variables)
    return status if status >= 0 else 128 - status  # as shells report a signal


@contextlib.contextmanager
def _settings_folder() -> Iterator[Path]:
    """An empty folder for one run. One that a killed run left behind holds transcripts, so it is deleted too."""
    from filelock import FileLock, Timeout

    parent = (
        home.private_folder().absolute() / "agents"
    )  # Codex will not put its helpers in the system's temporary folder
    parent.mkdir(mode=0o700, exist_ok=True)
    folder = parent / secrets.token_hex(4)

    def delete_unused() -> None:
        for other in parent.glob("*/"):
            with contextlib.suppress(Timeout, OSError):
                with FileLock(other.with_suffix(".lock"), blocking=False):
                    shutil.rmtree(other)
                other.with_suffix(".lock").unlink()

    delete_unused()
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            yield folder
    finally:
        delete_unused()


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
