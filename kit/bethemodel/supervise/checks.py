"""The four kinds of check that can refute a claim. evaluation.py runs them.

Each is plain data, so it can be stored and then run in any folder. A check that could never fail is refused.
"""

import contextlib
import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from bethemodel.i18n import _
from bethemodel.supervise import database
from bethemodel.supervise.times import parse_duration

_PROGRAMS_THAT_CANNOT_FAIL = ("", "true", "echo")


@dataclass(frozen=True)
class File:
    """Checks that something exists at `path`. With `absent`, checks that nothing does."""

    path: str
    absent: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", _normalize_path(self.path))  # the way to set a frozen dataclass's field
        _require_bool(self.absent)


@dataclass(frozen=True)
class Text:
    """Checks that the file at `path` contains this exact text. With `absent`, checks that it does not."""

    path: str
    contains: str
    absent: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", _normalize_path(self.path))
        if not isinstance(self.contains, str) or not self.contains.strip():
            raise ValueError(_("Say what text to look for."))
        _require_bool(self.absent)


@dataclass(frozen=True)
class Query:
    """Checks that a SELECT on the SQLite database at `path` gives one value, which `equals` this."""

    path: str
    sql: str
    equals: str | float

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", _normalize_path(self.path))
        if not isinstance(self.sql, str):
            raise ValueError(_("Give the query as text."))
        if not isinstance(self.equals, str | int | float):
            raise ValueError(_("Say what value the query should give: text or a number."))
        _require_select_from_table(self.sql)


@dataclass(frozen=True)
class Command:
    """Checks by running a program with no shell. Status 0 means true, `false_status` false, and any other neither."""

    arguments: Sequence[str]
    timeout: float = 30
    false_status: int = 1

    def __post_init__(self) -> None:
        if not _is_argument_list(self.arguments):
            raise ValueError(_('Give the command as a list of text, such as ["python", "-m", "pytest"].'))
        object.__setattr__(self, "arguments", tuple(os.fspath(argument) for argument in self.arguments))
        object.__setattr__(self, "timeout", parse_duration(self.timeout))
        if self.timeout == 0:
            raise ValueError(_("The time limit must be more than zero."))
        if type(self.false_status) is not int or self.false_status < 1:
            raise ValueError(_("The exit status that means false must be a whole number, 1 or more."))
        program = self.arguments[0]
        if program in _PROGRAMS_THAT_CANNOT_FAIL:
            raise ValueError(_("That command cannot fail, so it refutes nothing."))


Check = File | Text | Query | Command


def _normalize_path(path: object) -> str:
    """Return a relative path with forward slashes. Raises ValueError if it leaves the folder that is checked."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(_("Give the path as text."))
    parsed = PureWindowsPath(path)  # it understands both kinds of slash
    if not parsed.parts or parsed.anchor or ".." in parsed.parts:
        message = _("Name a file inside the folder that is checked, by a relative path: {path!r} is not one.")
        raise ValueError(message.format(path=path))
    return parsed.as_posix()


def _require_bool(absent: object) -> None:
    if not isinstance(absent, bool):
        raise ValueError(_("absent must be true or false."))


def _require_select_from_table(sql: str) -> None:
    """Raise ValueError unless the SQL reads a table. On an empty database, such a query fails with "no such table"."""
    with contextlib.closing(sqlite3.connect(":memory:")) as empty_database:
        empty_database.set_authorizer(database.allow_only_reads)
        try:
            empty_database.execute(f"EXPLAIN {sql}")
        except sqlite3.Error as error:
            if "no such table" in str(error):
                return
            raise ValueError(_("The query cannot run: {error}. Give one SELECT.").format(error=error)) from None
    if "sqlite_" not in sql.lower():  # SQLite's own tables are there even in an empty database
        raise ValueError(_("The query reads no table, so nothing could refute it."))


def _is_argument_list(arguments: object) -> bool:
    if not isinstance(arguments, list | tuple) or not arguments:
        return False
    return all(isinstance(argument, str | os.PathLike) for argument in arguments)
