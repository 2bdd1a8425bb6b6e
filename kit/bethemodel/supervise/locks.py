"""Named locks that the system holds, so that a holder's death frees them.

Each name has three files. `.lock` is the lock. `.json` says who took it last, and is believed only while the lock is
held. `.gate` is held for an instant by whoever tries the lock. The only way to learn whether a lock is free is to try
it, and without the gate that try could turn a real taker away, or look like a holder to a second onlooker.
"""

import contextlib
import hashlib
import json
import math
import os
import sys
import threading
import time
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from bethemodel._system import home
from bethemodel._system.files import write_atomically
from bethemodel.supervise.identity import Identity, identify, look

__all__ = ["Busy", "hold", "holders"]

FORMAT = 1
_GATE_TIMEOUT = 30
_threads: dict[Path, tuple[int, int]] = {}  # the process and thread behind each lock that was taken here


@dataclass(frozen=True)
class Holder:
    name: str
    who: str
    pid: int | None  # None if the process that took it cannot be seen, as when only its child lives on
    since: float
    waited: float

    def __str__(self) -> str:
        process = f"PID {self.pid}" if self.pid else "PID unknown"
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.since))
        return f"{self.name!r} is held by {self.who!r} ({process}) since {since}"


class Busy(TimeoutError):
    """The lock was not free in time. `holder` says who had it."""

    def __init__(self, holder: Holder) -> None:
        super().__init__(f"{holder}.")
        self.holder = holder


@dataclass(frozen=True)
class Grip:
    """What `bethemodel locks run` needs in order to share a lock with its command."""

    holder: Holder
    descriptor: int
    note: Path

    def hand_to(self, pid: int) -> None:
        with _gate(self.note):
            _write(self.note, replace(self.holder, pid=pid))


@contextlib.contextmanager
def hold(
    name: str, *, who: str = "", timeout: float | None = None, folder: str | os.PathLike[str] | None = None
) -> Iterator[Holder]:
    """Have `name` to yourself for a block. Waits for `timeout` seconds, or for ever, and then raises Busy."""
    with grip(name, who, timeout, folder) as held:
        yield held.holder


def holders(folder: str | os.PathLike[str] | None = None) -> list[Holder]:
    """Who has each lock that is held now, in order of name."""
    found = []
    for note in _folder(folder).glob("lock-*.json"):
        with _gate(note):
            if _try(lock := _lock(note, ".lock")):
                lock.release()
            else:
                found.append(_read(note))
    return sorted(found, key=lambda holder: holder.name)


@contextlib.contextmanager
def grip(name: str, who: str, timeout: float | None, folder: str | os.PathLike[str] | None) -> Iterator[Grip]:
    if not isinstance(name, str) or not name:
        raise ValueError("A lock needs a name.")
    if timeout is not None and not timeout >= 0:
        raise ValueError("The timeout is a number of seconds, or None to wait for ever.")
    # A digest is a legal file name on every system, whatever slashes, case or length the name has.
    digest = hashlib.sha256(unicodedata.normalize("NFC", name).encode("utf-8", "surrogatepass")).hexdigest()
    note = _folder(folder) / f"lock-{digest[:32]}.json"
    note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    me, asked = (os.getpid(), threading.get_ident()), time.monotonic()
    if timeout is None and _threads.get(note) == me:
        raise RuntimeError(f"This thread already holds {name!r}, so it would wait for itself for ever.")
    descriptors: list[int] = []
    lock = _lock(note, ".lock", descriptors.append)
    try:
        while True:
            with _gate(note):
                waited = time.monotonic() - asked
                if _try(lock):
                    _write(note, holder := Holder(name, who or Path(sys.argv[0]).name, me[0], time.time(), waited))
                    break
                if waited >= (math.inf if timeout is None else timeout):
                    raise Busy(_read(note, name))
            time.sleep(0.02)
        _threads[note] = me
        yield Grip(holder, descriptors[-1], note)
    finally:
        if lock.is_locked:
            _threads.pop(note, None)
            lock.release()


def _folder(folder: str | os.PathLike[str] | None) -> Path:
    return (home.private_folder() / "locks" if folder is None else Path(folder)).resolve()


def _lock(note: Path, suffix: str, on_acquired: Callable[[int], None] | None = None) -> BaseFileLock:
    # A "soft" lock is a file that merely exists, which is the very thing that outlives a crash.
    return FileLock(
        note.with_suffix(suffix),
        thread_local=False,
        fallback_to_soft=False,
        preserve_lock_file=True,
        on_acquired=on_acquired,
    )


def _try(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


@contextlib.contextmanager
def _gate(note: Path) -> Iterator[None]:
    gate = _lock(note, ".gate")
    try:
        gate.acquire(timeout=_GATE_TIMEOUT, poll_interval=0.003)
    except Timeout:
        raise TimeoutError(f"A process seems to be suspended while holding {gate.lock_file}. Resume it.") from None
    try:
        yield
    finally:
        gate.release()


def _write(note: Path, holder: Holder) -> None:
    saved = {"format": FORMAT, "holder": asdict(holder), "process": asdict(identify(holder.pid or os.getpid()))}
    write_atomically(note, json.dumps(saved) + "\n", durable=False)


def _read(note: Path, name: str = "") -> Holder:
    """The holder of a lock that is known to be held. A bad note loses the holder's name, never the lock."""
    who = "someone whose note cannot be read"
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        saved = json.loads(note.read_text(encoding="utf-8"))
        if saved["format"] > FORMAT:
            who = "a newer bethemodel: upgrade to see who"
        else:
            holder = Holder(**saved["holder"])
            return holder if look(Identity(**saved["process"]))[0] == "alive" else replace(holder, pid=None)
    return Holder(name or note.stem, who, None, time.time(), 0)
