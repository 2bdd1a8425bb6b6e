"""Recordings on disk."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from bethemodel._system.files import write_atomically
from bethemodel.core.turn import InternalTurn, Turn, internal_turns
from bethemodel.recording import lines, page

File = str | os.PathLike[str]


def save(turns: Iterable[Turn], path: File) -> None:
    """Write turns, such as `desk.history`, as JSON Lines. Credentials are left out, but prompts and code are not."""
    _write(path, lines.write(internal_turns(turns)))


def load(path: File) -> list[Turn]:
    """The turns of a recording. A damaged one gives those that can be read, and a warning that names the line."""
    turns, damage = read(path)
    if damage:
        warnings.warn(damage, stacklevel=2)
    return [turn.public for turn in turns]


def export(turns: Iterable[Turn], path: File) -> None:
    """Write turns as one HTML page that needs nothing else."""
    _write(path, page.write(internal_turns(turns)))


def read(path: File) -> tuple[list[InternalTurn], str]:
    return lines.read(Path(path).expanduser().read_bytes(), os.fspath(path))


def _write(path: File, text: str) -> None:
    try:
        write_atomically(Path(os.path.realpath(Path(path).expanduser())), text)  # through a link, not over it
    except OSError as error:
        problem = f"{os.fspath(path)} could not be written: {error.strerror or error}."
        raise type(error)(error.errno, f"{problem} Nothing was changed, so try another place.") from None
