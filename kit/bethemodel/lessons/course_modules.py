"""Loading a course's lesson from the module that its notebook names, which lies beside that notebook."""

import contextlib
import importlib
import sys
import traceback
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from bethemodel.i18n import _
from bethemodel.lessons.notebook_file import read_metadata, read_notebook, title_of

if TYPE_CHECKING:
    from bethemodel.lessons._base import BaseLesson


@dataclass(frozen=True)
class ListedLesson:
    """A lesson, as the map of the course knows it."""

    notebook: Path
    title: str
    minutes: int
    lesson_class: "type[BaseLesson[Any]]"


def load_lessons(notebooks: list[Path]) -> tuple[list[ListedLesson], list[str]]:
    """Return the lessons of those notebooks that are sound, and a message about each one that is not."""
    lessons = []
    problems = []
    for path in notebooks:
        try:
            if lesson := load_lesson(path):
                lessons.append(lesson)
        except OSError as error:
            problems.append(_("{file} cannot be read: {reason}.").format(file=path, reason=error.strerror))
        except ValueError as error:
            problems.append(str(error))
    return lessons, problems


def load_lesson(path: Path) -> ListedLesson | None:
    """Return a notebook's lesson, or None if it does not claim to be one. Raises ValueError, naming the file."""
    notebook = read_notebook(path)
    metadata = read_metadata(notebook, path)
    if metadata.module is None and metadata.minutes is None:
        return None
    if not metadata.module or metadata.minutes is None or metadata.minutes < 1:
        message = _('{file}: metadata.bethemodel needs both "module" and "minutes", which is 1 or more.')
        raise ValueError(message.format(file=path))
    lesson_class = _lesson_class(_import_beside(path, metadata.module), path)
    return ListedLesson(path, title_of(notebook) or path.stem, metadata.minutes, lesson_class)


@contextlib.contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Let the block import a folder's modules, as a kernel there can. They are then forgotten, so edits are seen."""
    folder = folder.absolute()
    loaded_before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in set(sys.modules) - loaded_before:
            if module_path(folder, name):
                del sys.modules[name]


def module_path(folder: Path, module: str) -> Path | None:
    """Return the file or the package in `folder` that holds a module, if there is one."""
    top_level = module.partition(".")[0]
    if (folder / f"{top_level}.py").is_file():
        return folder / f"{top_level}.py"
    return folder / top_level if (folder / top_level / "__init__.py").is_file() else None


def is_installed_module(name: str) -> bool:
    """Say whether Python or an installed package has this module. A file of that name would hide it from a kernel."""
    libraries = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd().resolve()]
    return name in sys.stdlib_module_names or PathFinder.find_spec(name, libraries) is not None


def _import_beside(notebook: Path, module: str) -> ModuleType:
    try:
        with importing_from(notebook.parent):
            # This is the kit's one import by name. The module is a user's, so it is in none of the layers.
            return importlib.import_module(module)  # noqa: TID251
    except (Exception, SystemExit) as error:
        message = _("{file}: its module {module} cannot be imported. {error}")
        reason = _describe_failure(error, notebook.parent.absolute())
        raise ValueError(message.format(file=notebook, module=module, error=reason)) from None


def _describe_failure(error: BaseException, folder: Path) -> str:
    """Name an error, and the last line of the course's own code that led to it."""
    description = f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(folder):
            message = _("{file}, line {line}: {error}")
            return message.format(file=Path(frame.filename).name, line=frame.lineno, error=description)
    return description


def _lesson_class(module: ModuleType, notebook: Path) -> "type[BaseLesson[Any]]":
    from bethemodel.lessons._base import BaseLesson, Exercise  # slow to import

    found = getattr(module, "Lesson", None)
    if not (isinstance(found, type) and issubclass(found, BaseLesson)):
        message = _("{file}: its module {module} needs a class called Lesson, which is a subclass of BaseLesson.")
    elif getattr(found, "NAME", None) != unicodedata.normalize("NFC", notebook.stem):
        message = _('{file}: in {module}, Lesson.NAME must be "{name}". Progress is saved under the notebook\'s name.')
    elif not isinstance(getattr(found, "MISCONCEPTION", None), str):
        message = _("{file}: in {module}, Lesson.MISCONCEPTION must be a sentence for the map.")
    elif not _is_mapping_of(getattr(found, "EXERCISES", None), Exercise):
        message = _("{file}: in {module}, Lesson.EXERCISES must be a dict with an Exercise for each name.")
    else:
        return found
    raise ValueError(message.format(file=notebook, module=module.__name__, name=notebook.stem))


def _is_mapping_of(value: object, kind: type) -> bool:
    return isinstance(value, Mapping) and all(isinstance(item, kind) for item in value.values())
