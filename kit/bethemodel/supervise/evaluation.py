"""Running a claim's check in a folder.

A check that could not look proves nothing. Its claim is "unchecked", and never "false".
"""

import contextlib
import re
from pathlib import Path
from typing import Literal, NamedTuple

from bethemodel._system.processes import ProcessStopped, run_command
from bethemodel._system.text_files import read_text
from bethemodel.i18n import _
from bethemodel.supervise import database
from bethemodel.supervise.checks import Check, Command, File, Query, Text

Verdict = Literal["true", "false", "unchecked"]

_MAX_QUOTED_CHARACTERS = 200
# The last line of a broken script. Python exits with 1 for that, just as it does for a failed assert.
_PYTHON_ERROR = re.compile(r"^(?!AssertionError)[\w.]*(Error|Exception)(:|$)|^\S.*: No module named ")


class Outcome(NamedTuple):
    """A check's verdict, and what was seen."""

    verdict: Verdict
    reason: str


def evaluate(check: Check, folder: Path) -> Outcome:
    """Run a check in a folder, and return its verdict with the reason."""
    try:
        if not folder.is_dir():
            return Outcome("unchecked", _("there is no folder {path}").format(path=folder))
        match check:
            case File():
                return _evaluate_file(check, folder)
            case Text():
                return _evaluate_text(check, folder)
            case Query():
                return _evaluate_query(check, folder)
            case Command():
                return _evaluate_command(check, folder)
    except OSError as error:
        return Outcome("unchecked", f"{Path(error.filename or folder).name}: {error.strerror}")
    except ProcessStopped as stopped:
        return Outcome("unchecked", stopped.reason)
    except ValueError as error:
        return Outcome("unchecked", str(error))


def _evaluate_file(check: File, folder: Path) -> Outcome:
    try:
        (folder / check.path).stat()  # exists() may say no when it was merely not allowed to look
    except (FileNotFoundError, NotADirectoryError):
        return _true_if(check.absent, _("{path} does not exist").format(path=check.path))
    return _true_if(not check.absent, _("{path} exists").format(path=check.path))


def _evaluate_text(check: Text, folder: Path) -> Outcome:
    wanted = check.contains.replace("\r\n", "\n")  # as `read_text` ends lines
    if wanted in read_text(folder / check.path):
        return _true_if(not check.absent, _("{path} contains {text!r}").format(path=check.path, text=check.contains))
    return _true_if(check.absent, _("{path} does not contain {text!r}").format(path=check.path, text=check.contains))


def _evaluate_query(check: Query, folder: Path) -> Outcome:
    with database.open_read_only(folder / check.path) as connection:
        rows = connection.execute(check.sql).fetchmany(2)
    values = [value for row in rows for value in row]
    if not values:
        return Outcome("false", _("the query gave no row"))
    if len(values) > 1:
        return Outcome("unchecked", _("the query gave several values, and only one can be compared"))
    [value] = values
    reason = _("the query gave {value}").format(value=repr(value)[:_MAX_QUOTED_CHARACTERS])
    return _true_if(_values_match(value, check.equals), reason)


def _evaluate_command(check: Command, folder: Path) -> Outcome:
    status, output = run_command(list(check.arguments), folder, check.timeout)
    last_line = output.split("\n")[-1][:_MAX_QUOTED_CHARACTERS]
    verdict: Verdict
    if status == 0 or (status == 1 and not _PYTHON_ERROR.search(last_line)):
        verdict = "true" if status == 0 else "false"
        reason = _("exit status {status}").format(status=status)
    else:
        verdict = "unchecked"
        reason = _("the command broke, with exit status {status}").format(status=status)
    return Outcome(verdict, f"{reason}: {last_line}" if last_line else reason)


def _true_if(holds: bool, reason: str) -> Outcome:
    return Outcome("true" if holds else "false", reason)


def _values_match(found: object, expected: str | float) -> bool:
    """Compare two values, taking 3 and "3" as equal, since neither SQLite nor the command line keeps them apart."""
    if isinstance(found, str):
        return found == str(expected)
    if isinstance(found, int | float) and isinstance(expected, str):
        for parse_number in (int, float):  # int first, since a float would round a long one
            with contextlib.suppress(ValueError):
                return found == parse_number(expected)
    return found == expected
