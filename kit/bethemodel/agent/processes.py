"""Running a real program, with a cap on its time and output. Nothing here limits what it can reach."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from bethemodel.agent.tools import ToolError, clip
from bethemodel.supervise.programs import located

MAX_BYTES = 1_000_000  # a program that writes more is stopped
MAX_OUTPUT = 10_000  # characters that the model gets

# A list of what may pass, since no list of secrets' names is ever complete.
_PASSED_ON = {
    *("HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "TEMP", "TMP"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
}


def run(command: str | list[str], folder: Path, timeout: float) -> tuple[int, str]:
    """The exit status and output of a shell line, or of a program and its arguments. Raises ToolError at a cap."""
    # A file, unlike a pipe, never blocks the program, and nothing left in the background can hold it open against us.
    with tempfile.TemporaryFile() as log:
        variables = _environment()
        process = psutil.Popen(
            command if isinstance(command, str) else located(command, variables),
            shell=isinstance(command, str),
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        family: set[psutil.Process] = {process}
        deadline, stopped = time.monotonic() + timeout, ""
        try:
            while not stopped and process.poll() is None:
                family |= _descendants(process)  # noted now, because an orphan cannot be traced to us later
                if time.monotonic() > deadline:
                    stopped = f"Stopped after {timeout:g} seconds."
                elif os.fstat(log.fileno()).st_size > MAX_BYTES:
                    stopped = f"Stopped after {MAX_BYTES:,} bytes of output."
                time.sleep(0.02)
        finally:
            _kill(process, family)
        log.seek(0)
        output = _text(log.read(MAX_BYTES))
        if log.read(1):
            stopped = stopped or f"It wrote over {MAX_BYTES:,} bytes of output."
    if stopped:
        raise ToolError(f"{stopped}\n{output}".rstrip())
    return process.returncode, output


def _text(data: bytes) -> str:
    return clip(data.decode("utf-8", "replace").replace("\r\n", "\n").strip("\n"), MAX_OUTPUT)


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name.upper() in _PASSED_ON}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])  # `python` is ours
    python = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0"}
    return kept | python | {"PATH": path, "NO_COLOR": "1"}


def _descendants(process: psutil.Process) -> set[psutil.Process]:
    try:
        return set(process.children(recursive=True))
    except psutil.Error:
        return set()


def _kill(process: psutil.Popen, family: set[psutil.Process]) -> None:
    for member in family | _descendants(process):
        with contextlib.suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":  # the group also holds what was orphaned before we looked, as by `server &`
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
