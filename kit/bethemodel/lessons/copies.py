"""Making the learner's copy of a notebook, which has no solutions and no outputs."""

import itertools
import json
import os
import re
from pathlib import Path

from bethemodel._system.files import write_atomically
from bethemodel.i18n import _, join_list

# A solution may be followed by commented lines that take its place:
#     ### BEGIN SOLUTION
#     guess = 20
#     ### STARTER
#     # guess = None
#     ### END SOLUTION
_SOLUTION = re.compile(
    r"^ *### BEGIN SOLUTION\n.*?(?:^ *### STARTER\n(?P<starter>.*?))?^ *### END SOLUTION$\n?", re.MULTILINE | re.DOTALL
)
_MARKER = re.compile(r"### (BEGIN SOLUTION|STARTER|END SOLUTION)")


def shipped(folder: str) -> Path:
    """Return the path of "notebooks" or "slides". A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    if (package / "shipped").is_dir():
        return package / "shipped" / folder
    return package.parents[1] / folder


def sources() -> list[Path]:
    """Return the shipped notebooks, which have their solutions, in order."""
    return sorted(shipped("notebooks").glob("*.ipynb"))


def find(lesson: str) -> Path:
    """Return the shipped notebook that "7", "07", "compaction" or "07_compaction.ipynb" means."""
    wanted = Path(lesson.strip().lower()).name.removesuffix(".ipynb")
    for source in sources():
        accepted_names = (source.stem, *source.stem.split("_", 1))
        if wanted and wanted.zfill(2) in accepted_names:
            return source
    names = join_list([source.stem for source in sources()])
    raise LookupError(_("There is no lesson {lesson!r}. There are: {names}.").format(lesson=lesson, names=names))


def without_solutions(code: str) -> str:
    """Replace each solution block in a cell's code with its starter, or with nothing."""
    code = _SOLUTION.sub(lambda block: _uncomment(block["starter"] or ""), code)
    if _MARKER.search(code):
        raise ValueError(_("The solution markers in this cell do not pair up:\n{code}").format(code=code))
    return code.strip("\n")


def learner_copy(source: Path) -> str:
    """Return the text of the learner's copy of a notebook. A cell that held only a solution is left out."""
    notebook = json.loads(source.read_text(encoding="utf-8"))
    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            code = without_solutions("".join(cell["source"]))
            cell.update(source=code.splitlines(keepends=True), outputs=[], execution_count=None)
        if cell["source"]:
            cells.append(cell)
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n"


def copy_missing(folder: Path) -> list[Path]:
    """Write each notebook that `folder` lacks, and return their paths. One that is there is never touched."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in sources() if not os.path.lexists(folder / source.name)]
    for source in missing:
        write_atomically(folder / source.name, learner_copy(source))
    return [folder / source.name for source in missing]


def restore(source: Path, folder: Path) -> Path | None:
    """Write a fresh copy of a notebook. If the learner had edited theirs, keep it, and return its new path."""
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / source.name
    fresh = learner_copy(source)
    backup = None
    if target.exists() and target.read_bytes() != fresh.encode():
        backup = _unused_backup_path(target)
        target.rename(backup)  # a copy could be cut short by a full disk
    try:
        write_atomically(target, fresh)
    except OSError:
        if backup:
            backup.rename(target)
        raise
    return backup


def _unused_backup_path(notebook: Path) -> Path:
    candidates = (notebook.with_stem(f"{notebook.stem}-edited-{number}") for number in itertools.count(1))
    return next(path for path in candidates if not os.path.lexists(path))


def _uncomment(code: str) -> str:
    return re.sub(r"(?m)^( *)# ?", r"\1", code)
