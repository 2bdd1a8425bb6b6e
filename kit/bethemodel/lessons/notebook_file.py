"""Reading a notebook's file, and what its metadata says about the lesson. Every error names the file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bethemodel._system.stored_files import StoredFileError, StoredFormat, load_json, read_versioned, validate
from bethemodel._system.text_files import read_text
from bethemodel.core.json_text import Json
from bethemodel.i18n import _

_EXAMPLE_METADATA = '"bethemodel": {"format": 1, "minutes": 10, "module": "my_lesson"}'


@dataclass
class _Cell:
    cell_type: str
    source: str | list[str]


@dataclass
class _Notebook:
    cells: list[_Cell]
    metadata: dict[str, Any]


@dataclass
class LessonMetadata:
    """`metadata.bethemodel`. A notebook that is no lesson, such as the playground, has neither field."""

    minutes: int | None = None
    module: str | None = None  # where a course's lesson has its `Lesson` class. The catalogue lists the shipped ones


_METADATA_FORMAT = StoredFormat(LessonMetadata)


def read_notebook(path: Path) -> Json:
    """Return a notebook's JSON. Raises ValueError if it is not a notebook, and OSError if it cannot be opened."""
    notebook: Json = load_json(read_text(path), str(path))
    validate(notebook, _Notebook, str(path))
    return notebook


def source_of(cell: Json) -> str:
    """Return a cell's text, which a file may store whole or as a list of lines."""
    return "".join(cell["source"]).replace("\r\n", "\n")


def read_metadata(notebook: Json, path: Path) -> LessonMetadata:
    """Return what a notebook says about its lesson. Raises ValueError if that is missing or wrong."""
    if "bethemodel" not in notebook["metadata"]:
        message = _("{file} is not on the map, because its notebook metadata lacks an entry such as {example}.")
        raise StoredFileError(message.format(file=path, example=_EXAMPLE_METADATA))
    return read_versioned(notebook["metadata"]["bethemodel"], _METADATA_FORMAT, f"{path} (metadata.bethemodel)")


def title_of(notebook: Json) -> str | None:
    """Return a notebook's first heading, if it has one."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            for line in source_of(cell).splitlines():
                if line.startswith("#"):
                    return line.lstrip("# ")
    return None
