"""What the watchdog watches, and the TOML file that says so."""

import contextlib
import difflib
import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import Any

from bethemodel._system.text_files import read_text
from bethemodel.supervise.times import seconds, time_zone

FORMAT = 1
_PATHS = ("record", "file", "sqlite")
_BACKSLASH = "In double quotes a backslash is an escape. Use single quotes, as in 'C:\\new', or forward slashes."
_NEEDED = {
    "record": 'the file that says which process it is, such as record = "run/job.json"',
    "stall": 'how long it may go without progress, such as stall = "5m"',
}
_MEANT = {"timeout": "stall", "limit": "stall", "pid": "record", "pidfile": "record", "pid_file": "record"}
_MEANT |= {"db": "sqlite", "database": "sqlite", "log": "file", "path": "file", "progress": "file", "timezone": "zone"}
_CAUSES = (  # a pattern in the line that TOML rejects, and what to do about it
    (r"[“”‘’„«»]", "It has curly quotes. Retype them as straight ones."),
    (r"[\xa0\u2000-\u200f\u202f\u3000\ufeff]", "It has an invisible or special space. Retype it."),
    (r"[\uff01-\uff5e]", "It has full-width characters. Retype them as plain ones."),
    (r'"[^"]*\\', _BACKSLASH),
    (r"^\s*```", "It is a Markdown fence, copied with the example. Delete it."),
    (r"^\s*(//|;)", "A comment starts with #."),
    (r"^\s*\w+\s*:", "Write key = value, with = and not a colon."),
    (r"=\s*\d+,\d", "Write a number with a decimal point and no commas."),
    (r"""=\s*[^\s"'\[{]""", 'Text needs quotes, and so does a duration with a unit, as in stall = "5m".'),
    (r"^\s*\[jobs\.[^\]\"']*[^\w\]\"'-]", 'Put such a name in quotes, as in [jobs."night build"].'),
)


class _Wrong(ValueError):
    """`keys` lead to the fault, so that its line can be found."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


@dataclass(frozen=True)
class Job:
    """Progress shows either in the time of `file`, or in a `column` of a `table` in the database `sqlite`."""

    name: str
    _: KW_ONLY
    record: Path
    stall: float
    file: Path | None = None
    sqlite: Path | None = None
    table: str | None = None
    column: str | None = None
    zone: str | None = None
    grace: float = 0

    def __post_init__(self) -> None:
        for key in (*_PATHS, "stall", "grace"):
            try:
                if (value := getattr(self, key)) is not None or key in _NEEDED:
                    object.__setattr__(self, key, Path(value).absolute() if key in _PATHS else seconds(value))
            except ValueError as error:
                raise _Wrong(f"{key}: {error}", key) from None
        if not self.stall:
            raise _Wrong("stall must be more than zero.", "stall")
        if (self.file is None) == (self.sqlite is None):
            choice = 'either file = "job.log", or sqlite with table and column'
            raise _Wrong(f"Job {self.name!r} must declare one place where its progress shows: {choice}.")
        if self.sqlite and not (self.table and self.column):
            raise _Wrong("sqlite needs a table, and a column that holds each row's time.", "sqlite")
        for key in ("table", "column", "zone"):
            if self.file and getattr(self, key) is not None:
                raise _Wrong(f"{key} goes with sqlite, not with file.", key)
        try:
            time_zone(self.zone or "UTC")
        except ValueError as error:
            raise _Wrong(str(error), "zone") from None


_KEYS = [field.name for field in fields(Job) if field.name != "name"]


def read_jobs(config: str | os.PathLike[str]) -> list[Job]:
    """The jobs in a TOML file. A missing or wrong file raises ValueError, which names the line and the cause."""
    path = Path(config).absolute()
    try:
        text = read_text(path)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}. Nothing is being watched.") from None
    try:
        return _jobs(tomllib.loads(text + "\n"), path.parent)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        raise ValueError(f"{path}, line {number}: {_explained(lines[number - 1], str(error))}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply to be a watchdog's config.") from None
    except _Wrong as error:
        where = f", line {_line(text, error.keys)}" if error.keys else ""
        raise ValueError(f"{path}{where}: {error}") from None


def _jobs(config: dict[str, Any], folder: Path) -> list[Job]:
    version = config.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise _Wrong(f"This has format {version}, and only format {FORMAT} is known. Upgrade bethemodel.", "format")
    if type(version) is not int or version != FORMAT:
        raise _Wrong(f"Write format = {FORMAT}, with no quotes.", "format")
    _only(config, ("format", "jobs"), "Each job's keys go below a line such as [jobs.crawler].")
    tables = config.get("jobs")
    if not tables or not isinstance(tables, dict):
        keys = ["jobs"] if "jobs" in config else []
        raise _Wrong("No job is named. Start each with a line such as [jobs.crawler].", *keys)
    jobs: list[Job] = []
    for name, table in tables.items():
        try:
            job = _job(name, table, folder)
            if twin := next((other for other in jobs if other.record == job.record), None):
                raise _Wrong(f"Job {twin.name!r} has this record too. Give each job its own.", "record")
        except _Wrong as error:
            raise _Wrong(str(error), "jobs", name, *error.keys) from None
        jobs.append(job)
    return jobs


def _job(name: str, table: object, folder: Path) -> Job:
    if not isinstance(table, dict):
        raise _Wrong("This belongs to no job. Start each job with a line such as [jobs.crawler].")
    _only(table, _KEYS, f"A job's keys are {', '.join(_KEYS)}.")
    for key, meaning in _NEEDED.items():
        if key not in table:
            raise _Wrong(f"Job {name!r} needs {key}: {meaning}.")
    values = dict(table)
    for key, value in table.items():
        if key in ("stall", "grace"):
            continue
        if not isinstance(value, str) or not value.strip():
            raise _Wrong(f"{key} must be text in quotes, and not empty.", key)
        if re.search(r"[\x00-\x1f]", value):  # "logs\new.txt" is valid TOML, and has a line break in it
            raise _Wrong(f"{key} reads as {value!r}, with a control character. {_BACKSLASH}", key)
        if key in _PATHS:
            if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|\\\\", value):
                raise _Wrong(f"{value} is a Windows path, and this is not Windows.", key)
            values[key] = folder / os.path.expanduser(value.replace("\\", "/"))  # noqa: PTH111 (Path's would raise)
    return Job(name, **values)


def _only(table: dict[str, Any], known: Collection[str], advice: str) -> None:
    for key in table:
        if key not in known:
            near = difflib.get_close_matches(key.lower(), [*known, *(k for k in _MEANT if _MEANT[k] in known)], n=1)
            guess = f" Did you mean {_MEANT.get(near[0], near[0])}?" if near else ""
            raise _Wrong(f"The key {key!r} is not known here.{guess} {advice}", key)


def _explained(line: str, error: str) -> str:
    cause = next((cause for pattern, cause in _CAUSES if re.search(pattern, line)), "")
    if "overwrite" in error or "twice" in error:
        cause = "It is given twice. Keep one."
    return f"{line[:120]!r} is not valid TOML. {cause or error.partition(' (at ')[0] + '.'}"


def _line(text: str, keys: tuple[str, ...]) -> int:
    """tomllib keeps no positions, so find the shortest start of the file that has these keys."""
    lines = text.split("\n")
    for number in range(1, len(lines)):
        with contextlib.suppress(tomllib.TOMLDecodeError, KeyError):
            found = tomllib.loads("\n".join(lines[:number]))
            for key in keys:
                found = found[key]
            return number
    return len(lines)
