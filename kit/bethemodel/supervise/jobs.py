"""A job's record: which process it is and, once it ends, its exit status. The system tells that only to a parent."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import psutil

from bethemodel._system.files import write_atomically
from bethemodel._system.programs import resolve_executable
from bethemodel._system.text_files import read_text
from bethemodel.supervise.identity import Identity, State, identify, look

__all__ = ["recording", "start"]

FORMAT = 1
_PATIENCE = 5.0  # seconds that a living parent gets to write down how its job ended


@dataclass(frozen=True)
class Process:
    state: State
    reason: str
    pid: int | None = None
    started: float | None = None
    status: int | None = None
    crashed: bool | None = None  # None unless it has exited and we know how


@dataclass(frozen=True)
class _Record:
    job: Identity
    recorder: Identity
    started: float
    status: int | None = None


class RunningJob:
    """A job that `start` began. Leaving a `with` block kills it."""

    def __init__(self, process: subprocess.Popen[Any], path: Path, record: _Record) -> None:
        self.pid = process.pid
        self._process, self._identity = process, record.job
        self._recorder = threading.Thread(target=lambda: _finish(path, record, process.wait()), daemon=True)
        self._recorder.start()

    def wait(self, timeout: float | None = None) -> int:
        """The exit status, once it is on record. Raises TimeoutError."""
        self._recorder.join(timeout)
        if self._recorder.is_alive():
            raise TimeoutError(f"PID {self.pid} is still running after {timeout:g} seconds.")
        return self._process.wait()

    def kill(self) -> None:
        """End the job and its descendants, if it still runs, and wait for it."""
        children = []
        with contextlib.suppress(psutil.Error):
            if look(self._identity)[0] == "alive":
                children = psutil.Process(self.pid).children(recursive=True)
        self._process.kill()
        for child in children:
            with contextlib.suppress(psutil.Error):
                child.kill()
        if sys.platform == "win32":  # a virtual environment's python.exe is a launcher, and its child holds the locks
            with contextlib.suppress(psutil.Error):
                psutil.wait_procs(children, timeout=5)
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


def start(record: str | os.PathLike[str], command: Sequence[str | os.PathLike[str]], **options: Any) -> RunningJob:
    """Start a command and keep its record. `options` go to subprocess.Popen."""
    if isinstance(command, str) or not command:
        raise ValueError('Give the command as a list, such as ["python", "crawl.py"].')
    path = Path(record).absolute()
    with _vacant(path):
        process = subprocess.Popen(
            command if options.get("shell") else resolve_executable(command, options.get("env")), **options
        )
        try:
            entry = _Record(identify(process.pid), identify(os.getpid()), time.time())
            _write(path, entry)
        except BaseException:  # a job with no record would run unwatched
            process.kill()
            process.wait()
            raise
    return RunningJob(process, path, entry)


@contextlib.contextmanager
def recording(record: str | os.PathLike[str]) -> Iterator[None]:
    """For a job that keeps its own record: put all of its work inside this block."""
    path, me = Path(record).absolute(), identify(os.getpid())
    with _vacant(path):
        _write(path, entry := _Record(me, me, time.time()))
    status = 1
    try:
        yield
        status = 0
    except SystemExit as leaving:
        status = int(leaving.code) if isinstance(leaving.code, int) else int(leaving.code is not None)
        raise
    finally:
        _finish(path, entry, status)


def probe(path: Path) -> Process:
    deadline = time.monotonic() + _PATIENCE
    try:
        record = _read(path)
        while record.status is None:
            state, reason = look(record.job)
            if state != "exited":
                return Process(state, reason, record.job.pid, record.started)
            coming = look(record.recorder)[0] == "alive" and time.monotonic() < deadline
            if (latest := _read(path)) != record:  # read last: the status may have been written while we looked
                record = latest
            elif coming:
                time.sleep(0.01)
            else:
                # A job that keeps its own record was cut short. If it was the parent that died, the job may have
                # gone on to finish, and nobody saw.
                crashed = True if record.job == record.recorder else None
                reason += ", and no exit status was recorded"
                return Process("exited", reason, record.job.pid, record.started, crashed=crashed)
    except FileNotFoundError:
        return Process("unknown", f"there is no record at {path}")
    except OSError as error:
        return Process("unknown", f"{path} cannot be read: {error.strerror}")
    except ValueError as error:
        return Process("unknown", str(error))
    reason = f"ended by signal {-record.status}" if record.status < 0 else f"exit status {record.status}"
    return Process("exited", reason, record.job.pid, record.started, record.status, record.status != 0)


@contextlib.contextmanager
def _vacant(path: Path) -> Iterator[None]:
    """Refuses to write over a live job's record, or over a file that is no record at all."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if path.exists():
            _read(path)
            if (process := probe(path)).state != "exited":
                advice = "End that job first." if process.state == "alive" else "If that job is over, delete the file."
                raise ValueError(f"{path} is in use: {process.reason}. {advice}")
        yield


def _read(path: Path) -> _Record:
    try:
        saved = json.loads(read_text(path))
        if (version := saved["format"]) == FORMAT and isinstance(saved["status"], int | None):
            job, recorder = Identity(**saved["job"]), Identity(**saved["recorder"])
            return _Record(job, recorder, float(saved["started"]), saved["status"])
    except (ValueError, TypeError, KeyError, RecursionError):
        version = None
    if isinstance(version, int) and version > FORMAT:
        raise ValueError(f"{path} has format {version}, and only format {FORMAT} is known. Upgrade bethemodel.")
    raise ValueError(f"{path} is not a job's record. Name a new file, and let `bethemodel watchdog run` write it.")


def _write(path: Path, record: _Record) -> None:
    text = json.dumps({"format": FORMAT, **asdict(record)}) + "\n"
    for _ in range(20):
        with contextlib.suppress(PermissionError):  # Windows will not replace a file while a watchdog reads it
            return write_atomically(path, text)
        time.sleep(0.02)
    return write_atomically(path, text)


def _finish(path: Path, record: _Record, status: int) -> None:
    with contextlib.suppress(FileNotFoundError):  # the job's folder was removed, so nobody is watching
        _write(path, replace(record, status=status))
