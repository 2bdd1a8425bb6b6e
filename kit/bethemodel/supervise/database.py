"""Looking into a SQLite database that belongs to someone else."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


def only_reading(action: int, *_: str | None) -> int:
    """A read-only connection can still create files, with ATTACH or VACUUM INTO."""
    return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY


@contextlib.contextmanager
def reading(path: Path, timeout: float = 10) -> Iterator[sqlite3.Connection]:
    """A connection that cannot write or create. Whatever goes wrong in the block raises ValueError."""
    deadline = time.monotonic() + timeout
    try:
        if not path.is_file():
            raise ValueError(f"there is no database at {path}")
        # Not `immutable`, which would miss the newest rows of a database in WAL mode.
        address = path.absolute().as_uri().replace("file://", "file:////" if path.drive[:2] == "\\\\" else "file://")
        with contextlib.closing(sqlite3.connect(f"{address}?mode=ro", uri=True, timeout=1)) as connection:
            connection.set_authorizer(only_reading)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            yield connection
    except (sqlite3.Error, OSError) as error:
        cause = f"the query took over {timeout:g} seconds" if str(error) == "interrupted" else error
        raise ValueError(f"{path.name}: {cause}") from None
