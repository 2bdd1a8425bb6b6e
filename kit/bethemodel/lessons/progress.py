"""Which exercises the learner has passed, kept in their folder of lessons."""

import json
import os
from pathlib import Path

from bethemodel._system.files import write_atomically

FORMAT = 1


class ProgressError(Exception):
    """The progress file cannot be used. It is left as it is."""


def path() -> Path:
    """The launcher names the folder. Without it, a kernel starts in its notebook's folder."""
    return Path(os.environ.get("BETHEMODEL_DIR") or Path.cwd()).expanduser() / "progress.json"


def load() -> dict[str, list[str]]:
    """The passed exercises of each lesson."""
    file = path()
    try:
        stored = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise ProgressError(f"{file} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise ProgressError(f"{file} is not valid JSON ({error}). Mend it, or move it away to start afresh.") from None
    match stored:
        case {"format": int(version)} if version > FORMAT:
            raise ProgressError(f"{file} was written by a newer release of bethemodel. Upgrade to read it.")
        case {"format": 1, "passed": dict(passed)} if all(_is_names(names) for names in passed.values()):
            return passed
    raise ProgressError(f"{file} is not a record of progress. Move it away to start afresh.")


def record(lesson: str, exercise: str) -> None:
    from filelock import FileLock

    file = path()
    if exercise in load().get(lesson, []):
        return
    try:
        with FileLock(file.with_name(".progress.lock"), timeout=10):  # two notebooks may pass at once
            passed = load()
            passed[lesson] = sorted({*passed.get(lesson, []), exercise})
            write_atomically(file, json.dumps({"format": FORMAT, "passed": passed}, indent=1) + "\n")
    except OSError as error:
        raise ProgressError(f"{file} cannot be written: {error.strerror or error}.") from None


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)
