"""Ways to refute a claim. Each is plain data, so it can be stored and then run in any folder.

`_run` says whether the claim held and what was seen. If it cannot look, it raises ValueError or OSError.
"""

import contextlib
import os
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from bethemodel._system.text_files import read_text
from bethemodel.supervise import database
from bethemodel.supervise.times import seconds

# Python exits with 1 for a broken script, just as it does for a failed assert.
_BROKEN_PYTHON = re.compile(r"^(?!AssertionError)[\w.]*(Error|Exception)(:|$)|^\S.*: No module named ")


@dataclass(frozen=True)
class File:
    """Something is at `path`. With `absent`, nothing is."""

    path: str
    absent: bool = False

    def __post_init__(self) -> None:
        _settle_path(self)
        _require(isinstance(self.absent, bool), "absent must be true or false.")

    def _run(self, folder: Path) -> tuple[bool, str]:
        try:
            (folder / self.path).stat()  # exists() may say no when it was merely not allowed to look
        except (FileNotFoundError, NotADirectoryError):
            return self.absent, f"{self.path} does not exist"
        return not self.absent, f"{self.path} exists"


@dataclass(frozen=True)
class Text:
    """The file at `path` contains this exact text. With `absent`, it does not."""

    path: str
    contains: str
    absent: bool = False

    def __post_init__(self) -> None:
        _settle_path(self)
        _require(isinstance(self.contains, str) and self.contains.strip(), "Say what text to look for.")
        _require(isinstance(self.absent, bool), "absent must be true or false.")

    def _run(self, folder: Path) -> tuple[bool, str]:
        found = self.contains.replace("\r\n", "\n") in read_text(folder / self.path)
        return found != self.absent, f"{self.path} {'contains' if found else 'does not contain'} {self.contains!r}"


@dataclass(frozen=True)
class Query:
    """A SELECT on the SQLite database at `path` gives one value, which `equals` this."""

    path: str
    sql: str
    equals: str | float

    def __post_init__(self) -> None:
        _settle_path(self)
        _require(isinstance(self.sql, str), "Give the query as text.")
        _require(isinstance(self.equals, str | int | float), "Say what value the query should give: text or a number.")
        with contextlib.closing(sqlite3.connect(":memory:")) as empty:
            empty.set_authorizer(database.only_reading)
            try:
                empty.execute(f"EXPLAIN {self.sql}")
            except sqlite3.Error as error:
                _require("no such table" in str(error), f"The query cannot run: {error}. Give one SELECT.")
            else:
                _require("sqlite_" in self.sql.lower(), "The query reads no table, so nothing could refute it.")

    def _run(self, folder: Path) -> tuple[bool, str]:
        with database.reading(folder / self.path) as connection:
            rows = connection.execute(self.sql).fetchmany(2)
        if not rows:
            return False, "the query gave no row"
        _require(len(rows) == len(rows[0]) == 1, "the query gave several values, and only one can be compared")
        return same(rows[0][0], self.equals), f"the query gave {repr(rows[0][0])[:200]}"


@dataclass(frozen=True)
class Command:
    """A program, run with no shell. Exit status 0 means true and 1 means false. Anything else settles nothing."""

    arguments: Sequence[str]
    timeout: float = 30

    def __post_init__(self) -> None:
        given = self.arguments
        listed = isinstance(given, list | tuple) and given and all(isinstance(a, str | os.PathLike) for a in given)
        _require(listed, 'Give the command as a list of text, such as ["python", "-m", "pytest"].')
        object.__setattr__(self, "arguments", tuple(map(os.fspath, given)))
        object.__setattr__(self, "timeout", seconds(self.timeout))
        _require(self.timeout, "The time limit must be more than zero.")
        _require(self.arguments[0] not in ("", "true", "echo"), "That command cannot fail, so it refutes nothing.")

    def _run(self, folder: Path) -> tuple[bool, str]:
        from bethemodel._system.processes import ProcessStopped, run_command  # psutil is slow to import

        try:
            status, output = run_command(list(self.arguments), folder, self.timeout)
        except ProcessStopped as stopped:
            raise ValueError(stopped.reason) from None
        last = output.rpartition("\n")[2][:200]
        seen = f"exit status {status}" + (f": {last}" if last else "")
        _require(status == 0 or (status == 1 and not _BROKEN_PYTHON.search(last)), f"the command broke, with {seen}")
        return status == 0, seen


Check = File | Text | Query | Command
KINDS: dict[str, type[Check]] = {"file": File, "text": Text, "query": Query, "command": Command}


def same(found: object, expected: object) -> bool:
    """SQLite and the command line both blur 3 and "3"."""
    if isinstance(found, int | float) and isinstance(expected, str):
        for number in (int, float):
            with contextlib.suppress(ValueError):
                return bool(found == number(expected))
    return found == expected or (isinstance(found, str) and found == str(expected))


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _settle_path(check: File | Text | Query) -> None:
    _require(isinstance(check.path, str | os.PathLike), "Give the path as text.")
    path = PureWindowsPath(check.path)  # it understands both kinds of slash
    inside = path.parts and not path.anchor and ".." not in path.parts
    _require(inside, f"Name a file inside the folder that is checked, by a relative path: {check.path!r} is not one.")
    object.__setattr__(check, "path", path.as_posix())
