"""A file of JSON lines that only grows, and that survives a crash and several writers."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bethemodel._system.files import errors_naming_path

FORMAT = 1
_START = b'{"ledger": '


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Held from reading the last number to appending the next."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path.resolve()}.lock"):
        yield


def append(path: Path, entry: dict[str, Any]) -> None:
    """When this returns, the entry is on the disk. Call it inside `writing`."""
    line = json.dumps({"ledger": FORMAT, **entry}, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"
    with errors_naming_path(path), path.open("a+b", buffering=0) as file:
        if end := file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a writer died mid-line, and its scrap must not swallow this entry
                line = b"\n" + line
        try:
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(end)  # the caller is told that it failed, so leave no part of it
            raise


def read(path: Path) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's number and entry. A damaged line has None."""
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").strip(b"\x00")
    except FileNotFoundError:
        return
    if _START not in data and not all(_START.startswith(line) for line in data.splitlines()):
        raise ValueError(f"{path} is not a ledger, or is no longer UTF-8. It was left as it is.")
    for number, line in enumerate(data.split(b"\n"), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line.decode("utf-8"))
            version = entry["ledger"]
        except (ValueError, TypeError, KeyError, RecursionError):
            version = None
        if isinstance(version, int) and version > FORMAT:
            raise ValueError(f"{path}, line {number} has format {version}, newer than {FORMAT}. Upgrade bethemodel.")
        yield number, entry if version == FORMAT else None
