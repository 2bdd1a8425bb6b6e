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

from bethemodel._system.programs import resolve_executable
from bethemodel.i18n import _

MAX_OUTPUT_BYTES = 1_000_000
POLL_INTERVAL_S = 0.02

# A list of what may pass, since no list of secrets' names is ever complete.
_INHERITED_VARIABLES = {
    *("HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "TEMP", "TMP"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
}


class ProcessStopped(Exception):
    """The program reached a cap. `reason` says which, and `output` is what it had written."""

    def __init__(self, reason: str, output: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.output = output


def run_command(command: str | list[str], folder: Path, timeout: float) -> tuple[int, str]:
    """Run a shell line, or a program with its arguments, and return its exit status and output.

    Whatever it started is ended with it. Raises ProcessStopped after `timeout` seconds or too much output.
    """
    # A file, unlike a pipe, never blocks the program, and nothing left in the background can hold it open against us.
    with tempfile.TemporaryFile() as log:
        variables = _environment()
        process = psutil.Popen(
            command if isinstance(command, str) else resolve_executable(command, variables),
            shell=isinstance(command, str),
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        started: set[psutil.Process] = {process}
        deadline = time.monotonic() + timeout
        timed_out = False
        try:
            while process.poll() is None and not timed_out and os.fstat(log.fileno()).st_size <= MAX_OUTPUT_BYTES:
                started |= _descendants(process)  # noted now, because an orphan cannot be traced to us later
                timed_out = time.monotonic() > deadline
                time.sleep(POLL_INTERVAL_S)
        finally:
            _kill_all(process, started)
        log.seek(0)
        output = log.read(MAX_OUTPUT_BYTES).decode("utf-8", "replace").replace("\r\n", "\n").strip("\n")
        wrote_too_much = bool(log.read(1))
    if timed_out:
        raise ProcessStopped(_("Stopped after {seconds:g} seconds.").format(seconds=timeout), output)
    if wrote_too_much:
        raise ProcessStopped(_("Stopped after {size:,} bytes of output.").format(size=MAX_OUTPUT_BYTES), output)
    return process.returncode, output


def _environment() -> dict[str, str]:
    """Return the program's variables: none of the user's secrets, and `python` is the one that runs the kit."""
    inherited = {name: value for name, value in os.environ.items() if name.upper() in _INHERITED_VARIABLES}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    python = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0"}
    return inherited | python | {"PATH": path, "NO_COLOR": "1"}


def _descendants(process: psutil.Process) -> set[psutil.Process]:
    try:
        return set(process.children(recursive=True))
    except psutil.Error:
        return set()


def _kill_all(process: psutil.Popen, started: set[psutil.Process]) -> None:
    for member in started | _descendants(process):
        with contextlib.suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":  # the group also holds what was orphaned before we looked, as by `server &`
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
