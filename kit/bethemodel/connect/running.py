"""Finding the desks that this user is running.

Each desk leaves a record, and holds a lock beside it. The system lets go of the lock when the process dies, so a record
whose lock is free is stale, and its port may be another program's by now. Nothing is sent to a port to find that out.
"""

import contextlib
import json
import os
import secrets
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from bethemodel._system import home
from bethemodel._system.files import write_atomically
from bethemodel._system.stored_files import NewerFormatError, StoredFormat, load_json, read_versioned
from bethemodel._system.text_files import read_text
from bethemodel.i18n import _


@dataclass(frozen=True)
class RunningDesk:
    """What a desk's record says. It holds no key and no token."""

    port: int
    started: float  # a time.time()
    place: str  # the notebook or folder that it was started from

    @property
    def base_url(self) -> str:
        """The address of its API."""
        return f"http://127.0.0.1:{self.port}/v1"


_RECORD_FORMAT = StoredFormat(RunningDesk)


class DeskRecord:
    """A file that says that a desk is running, until `remove` or the end of the process."""

    def __init__(self, port: int) -> None:
        from filelock import FileLock  # slow to import

        home.private_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        _records_folder().mkdir(mode=0o700, exist_ok=True)
        self._path = _records_folder() / f"{port}-{secrets.token_hex(6)}.json"
        # A desk may be stopped from any thread. A lock that is only a file would outlive a killed kernel.
        self._lock = FileLock(_lock_path(self._path), mode=0o600, thread_local=False, fallback_to_soft=False)
        self._lock.acquire()
        try:
            desk = RunningDesk(port, time.time(), os.environ.get("JPY_SESSION_NAME") or str(Path.cwd()))
            record = {_RECORD_FORMAT.version_key: _RECORD_FORMAT.version, **asdict(desk)}
            write_atomically(self._path, json.dumps(record), durable=False)
        except OSError:
            self.remove()
            raise

    def remove(self) -> None:
        """Delete the record and let go of its lock."""
        with contextlib.suppress(OSError):
            self._path.unlink(missing_ok=True)
        self._lock.release()
        with contextlib.suppress(OSError):
            _lock_path(self._path).unlink(missing_ok=True)


def desks() -> list[RunningDesk]:
    """Return the running desks, newest first, and remove stale records. Raises ValueError if all are newer releases."""
    found = []
    newer_release_is_running = False
    for path in _records_folder().glob("*.json"):
        if _remove_if_stale(path):
            continue
        try:
            found.append(read_versioned(load_json(read_text(path), str(path)), _RECORD_FORMAT, str(path)))
        except NewerFormatError:
            newer_release_is_running = True
        except (OSError, ValueError):
            continue  # the desk has just stopped, or its record is damaged
    if newer_release_is_running and not found:
        message = _("The running desk belongs to a newer release of bethemodel. Use that release's command.")
        raise NewerFormatError(message)
    return sorted(found, key=lambda desk: desk.started, reverse=True)


def _remove_if_stale(record: Path) -> bool:
    """Delete a record if no desk holds its lock, and return whether it was deleted."""
    from filelock import FileLock, Timeout  # slow to import

    # Searches take turns, or one would mistake the other's hold on a stale lock for a desk's.
    with FileLock(_records_folder() / "searching.lock", mode=0o600):
        try:
            with FileLock(_lock_path(record), mode=0o600, blocking=False):
                record.unlink(missing_ok=True)
        except Timeout:
            return False
        _lock_path(record).unlink(missing_ok=True)
    return True


def _records_folder() -> Path:
    return home.private_folder() / "desks"


def _lock_path(record: Path) -> Path:
    return record.with_suffix(".lock")
