"""Finding the desks that this user is running.

Each desk leaves a record, and holds a lock beside it. The system lets go of the lock when the process dies, so a record
whose lock is free is stale, and its port may be another program's by now. Nothing is sent to a port to find that out.
"""

import contextlib
import json
import os
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from bethemodel._system import home
from bethemodel._system.files import write_atomically

_FORMAT = 1


@dataclass(frozen=True)
class RunningDesk:
    port: int
    started: float
    place: str  # the notebook or folder that it was started from

    @property
    def base_url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"


class DeskRecord:
    """Says that a desk is running, until `remove()` or the end of the process. It holds no key and no token."""

    def __init__(self, port: int) -> None:
        from filelock import FileLock

        home.private_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        _folder().mkdir(mode=0o700, exist_ok=True)
        self._path = _folder() / f"{port}-{secrets.token_hex(6)}.json"
        # A desk may be stopped from any thread. A lock that is only a file would outlive a killed kernel.
        self._lock = FileLock(self._path.with_suffix(".lock"), mode=0o600, thread_local=False, fallback_to_soft=False)
        self._lock.acquire()
        try:
            place = os.environ.get("JPY_SESSION_NAME") or str(Path.cwd())
            record = {"format": _FORMAT, "port": port, "started": time.time(), "place": place}
            write_atomically(self._path, json.dumps(record), durable=False)
        except OSError:
            self.remove()
            raise

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink(missing_ok=True)
        self._lock.release()
        with contextlib.suppress(OSError):
            self._path.with_suffix(".lock").unlink(missing_ok=True)


def desks() -> list[RunningDesk]:
    """The running desks, newest first. Stale records are removed. Raises ValueError if only newer releases run."""
    found, newer = [], False
    for path in filter(_is_live, _folder().glob("*.json")):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):  # just stopped, or damaged
            record = json.loads(path.read_text(encoding="utf-8"))
            if record["format"] > _FORMAT:
                newer = True
            else:
                found.append(RunningDesk(int(record["port"]), float(record["started"]), str(record["place"])))
    if newer and not found:
        raise ValueError("The running desk belongs to a newer release of bethemodel. Use that release's command.")
    return sorted(found, key=lambda desk: desk.started, reverse=True)


def _folder() -> Path:
    return home.private_folder() / "desks"


def _is_live(path: Path) -> bool:
    from filelock import FileLock, Timeout

    # Searches take turns, or one would take the other's hold on a stale lock for a desk's.
    with FileLock(_folder() / "searching.lock", mode=0o600):
        try:
            with FileLock(path.with_suffix(".lock"), mode=0o600, blocking=False):
                path.unlink(missing_ok=True)
        except Timeout:
            return True
        path.with_suffix(".lock").unlink(missing_ok=True)
    return False
