"""A course of an instructor's own, and handing it out to a learner's folder.

A course is laid out as the kit's own lessons are, in notebooks/ and slides/. Its modules and data lie beside its
notebooks and are copied with them, so the learner's folder works in any Jupyter, with no flag and no course folder.
"""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from bethemodel._system.files import write_atomically
from bethemodel._system.stored_files import StoredFormat, load_json, read_versioned
from bethemodel._system.text_files import read_text
from bethemodel.i18n import _
from bethemodel.lessons import copies
from bethemodel.lessons.course_modules import is_installed_module, load_lessons, module_path
from bethemodel.lessons.notebook_file import read_metadata, read_notebook

RECORD_NAME = "course-files.json"
_NEVER_HANDED_OUT = {"__pycache__", "__MACOSX", "progress.json", RECORD_NAME}


@dataclass
class _Record:
    files: dict[str, str]  # the SHA-256 of each file as it was handed out, by its path in the learner's folder


_RECORD_FORMAT = StoredFormat(_Record)


@dataclass
class Handout:
    """What handing out a course did. Each problem is a message that names a file, and stopped no other file."""

    new: list[Path] = field(default_factory=list)
    updated: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # the course has another version, but the learner has edited theirs
    lessons: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def notebooks(course: Path) -> list[Path]:
    """Return a course's notebooks, with the instructor's. One that has the name of a shipped notebook is left out."""
    files = _files(course, instructor=True)
    return [path for name, path in files.items() if _is_top_notebook(name) and not _is_shipped_name(name)]


def hand_out(course: Path, folder: Path, *, instructor: bool = False) -> Handout:
    """Copy a course to a learner's folder. A file there is replaced only if it is exactly as it was handed out."""
    record = _read_record(folder)
    recorded_before = dict(record)
    handout = Handout()
    handed_out = []
    for name, source in _files(course, instructor=instructor).items():
        try:
            _check_name(name, source)
            content = copies.content_for_learner(source)
        except OSError as error:
            handout.problems.append(_("{file} cannot be read: {reason}.").format(file=source, reason=error.strerror))
        except ValueError as error:
            handout.problems.append(str(error))
        else:
            _update(folder / name, content, record.get(name), handout)
            if folder / name not in handout.kept:
                record[name] = _digest(content)
            record.setdefault(name, "")  # so that the map lists a notebook that was there already
            if _is_top_notebook(name) and source.parent.name != copies.INSTRUCTOR:
                handed_out.append(source)
    if record != recorded_before:
        _write_record(folder, record)
    lessons, problems = load_lessons(handed_out)
    handout.lessons = [folder / lesson.notebook.name for lesson in lessons]
    handout.problems += problems
    return handout


def restore_lesson(source: Path, folder: Path) -> dict[Path, Path | None]:
    """Restore a course's notebook and its module. Return each restored file, with where an edited copy was kept."""
    record = _read_record(folder)
    restored = {}
    for path in [source, *_module_files(source)]:
        name = path.relative_to(source.parent).as_posix()
        target = folder / name
        if target.is_file() and _digest(target.read_bytes()) == record.get(name):
            write_atomically(target, copies.content_for_learner(path))  # it has no edits to keep
        restored[target] = copies.restore(path, target.parent)
        record[name] = _digest(target.read_bytes())
    _write_record(folder, record)
    return restored


def handed_out_notebooks(folder: Path) -> list[Path]:
    """Return the notebooks of a learner's folder that came from a course, in order."""
    paths = [folder / name for name in sorted(_read_record(folder)) if _is_top_notebook(name)]
    return [path for path in paths if path.exists()]


def refuse_own_folder(course: Path, folder: Path) -> None:
    """Raise ValueError if copies would be written among the course's own notebooks."""
    if folder.resolve().is_relative_to((course / "notebooks").resolve()):
        message = _("{folder} holds the course's own notebooks, with their solutions. Choose another with --dir.")
        raise ValueError(message.format(folder=folder))


def _files(course: Path, *, instructor: bool) -> dict[str, Path]:
    """Return the files to hand out, by their paths in the learner's folder."""
    root = course / "notebooks"
    files = {}
    for path in _visible_files(root):
        if not path.is_relative_to(root / copies.INSTRUCTOR):
            files[path.relative_to(root).as_posix()] = path
    if instructor:
        for path in _visible_files(root / copies.INSTRUCTOR):
            files.setdefault(path.relative_to(root / copies.INSTRUCTOR).as_posix(), path)
    return files


def _visible_files(root: Path) -> list[Path]:
    """Return the files below a folder, without hidden ones and those that running a lesson leaves behind."""
    files = []
    for path in sorted(root.glob("*")):
        if not path.name.startswith(".") and path.name not in _NEVER_HANDED_OUT:
            files += _visible_files(path) if path.is_dir() else [path]
    return files


def _module_files(notebook: Path) -> list[Path]:
    try:
        module = read_metadata(read_notebook(notebook), notebook).module
    except ValueError:
        return []  # the notebook alone can still be restored
    path = module_path(notebook.parent, module) if module else None
    if path is None or is_installed_module(path.stem):
        return []
    return _visible_files(path) if path.is_dir() else [path]


def _check_name(name: str, source: Path) -> None:
    """Refuse a file that would take the place of a shipped notebook, or hide a module from every lesson."""
    if _is_shipped_name(name):
        message = _("{file} was left out, because one of the kit's own notebooks has that name. Rename it.")
        raise ValueError(message.format(file=source))
    top_level = name.partition("/")[0]
    module = top_level.removesuffix(".py")
    is_module = module_path(source.parents[name.count("/")], module) is not None
    if is_module and module.isidentifier() and is_installed_module(module):
        message = _("{file} was left out, because it would hide Python's module {module}. Rename it.")
        raise ValueError(message.format(file=source, module=module))


def _is_shipped_name(name: str) -> bool:
    return name.casefold() in [source.name for source in copies.sources(instructor=True)]


def _is_top_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def _update(target: Path, content: bytes, handed_out_digest: str | None, handout: Handout) -> None:
    """Write one file if that loses nothing, and note what happened."""
    if not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, content)
        handout.new.append(target)
        return
    present_digest = _digest(target.read_bytes()) if target.is_file() else ""
    if _digest(content) in (present_digest, handed_out_digest):
        return
    if present_digest and present_digest == handed_out_digest:
        write_atomically(target, content)
        handout.updated.append(target)
    else:
        handout.kept.append(target)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    path = folder / RECORD_NAME
    if not path.exists():
        return {}
    return read_versioned(load_json(read_text(path), str(path)), _RECORD_FORMAT, str(path)).files


def _write_record(folder: Path, files: dict[str, str]) -> None:
    record = {"format": _RECORD_FORMAT.version, "files": files}
    write_atomically(folder / RECORD_NAME, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
