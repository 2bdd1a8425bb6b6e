"""A recording's text: a header, and then a line of JSON for each turn.

The reader and the writer are imported on first use, because they need pydantic, which would slow every desk's start.
"""

from collections.abc import Iterable

from bethemodel.core.turn import InternalTurn


def write_recording(turns: Iterable[InternalTurn]) -> str:
    """Return the text of a recording, without credentials. Raises ValueError for no turns."""
    from bethemodel.recording.writer import write_recording

    return write_recording(turns)


def read_recording(data: bytes, name: str) -> tuple[list[InternalTurn], str]:
    """Return the turns that can be read, and a message about the rest, which is empty for a sound file.

    Raises ValueError if no turn can be read. `name` is what messages call the file.
    """
    from bethemodel.recording.reader import read_recording

    return read_recording(data, name)
