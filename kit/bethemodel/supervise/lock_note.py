"""A lock's note: the file that says who took the lock last. It is believed only while the lock is held."""

import json
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bethemodel._system.files import write_atomically
from bethemodel._system.stored_files import NewerFormatError, StoredFormat, load_json, read_versioned
from bethemodel._system.text_files import read_text
from bethemodel.i18n import _
from bethemodel.supervise.identity import Identity, check_liveness, identify
from bethemodel.supervise.times import format_timestamp


@dataclass(frozen=True)
class Holder:
    """Who holds the lock `name`, since when (in epoch seconds), and how many seconds they waited for it."""

    name: str
    who: Any  # usually text, but `hold` stores whatever it is given, such as a worker's number
    pid: int | None  # None if the process that took it cannot be seen, as when only its child lives on
    since: float
    waited: float

    def __str__(self) -> str:
        if self.pid:
            text = _("{name!r} is held by {who!r} (PID {pid}) since {time}")
        else:
            text = _("{name!r} is held by {who!r} (PID unknown) since {time}")
        return text.format(name=self.name, who=self.who, pid=self.pid, time=format_timestamp(self.since))


@dataclass(frozen=True)
class _Note:
    """What the file holds. It is no pydantic model, so that taking a lock does not wait for pydantic's import."""

    holder: Holder
    process: Identity


_FORMAT = StoredFormat(_Note)


def write_note(path: Path, holder: Holder, pid: int) -> None:
    """Write down who holds a lock, and in which process."""
    note = _Note(replace(holder, pid=pid), identify(pid))
    text = json.dumps({"format": _FORMAT.version, **asdict(note)}) + "\n"
    write_atomically(path, text, durable=False)  # no lock outlasts a power cut


def read_note(path: Path) -> str:
    """Return a note's text for `parse_note`, or "" if it cannot be read."""
    try:
        return read_text(path)
    except (OSError, ValueError):
        return ""


def parse_note(text: str, name: str) -> Holder:
    """Return the holder of a lock that is known to be held. `name` is what to call the lock if the note does not say.

    A bad note loses the holder's name, and never the lock.
    """
    try:
        note = read_versioned(load_json(text, name), _FORMAT, name)
    except NewerFormatError:
        return _unknown_holder(name, _("a newer bethemodel: upgrade to see who"))
    except ValueError:
        return _unknown_holder(name, _("someone whose note cannot be read"))
    if check_liveness(note.process).state != "alive":
        return replace(note.holder, pid=None)
    return note.holder


def _unknown_holder(name: str, who: str) -> Holder:
    return Holder(name, who, pid=None, since=time.time(), waited=0)
