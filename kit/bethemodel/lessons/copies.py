"""The learner's copy of a notebook: no solutions and no outputs."""

import itertools
import json
import os
import re
from pathlib import Path

from bethemodel._system.files import write_atomically

# A solution may be followed by commented lines that take its place:
#     ### BEGIN SOLUTION
#     guess = 20
#     ### STARTER
#     # guess = None
#     ### END SOLUTION
_SOLUTION = re.compile(
    r"^ *### BEGIN SOLUTION\n.*?(?:^ *### STARTER\n(?P<starter>.*?))?^ *### END SOLUTION$\n?", re.MULTILINE | re.DOTALL
)


def shipped(folder: str) -> Path:
    """A folder that a wheel carries inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / "shipped" / folder if (package / "shipped").is_dir() else package.parents[1] / folder


def sources() -> list[Path]:
    return sorted(shipped("notebooks").glob("*.ipynb"))


def without_solutions(code: str) -> str:
    code = _SOLUTION.sub(lambda block: re.sub(r"(?m)^( *)# ?", r"\1", block["starter"] or ""), code)
    if re.search(r"### (BEGIN SOLUTION|STARTER|END SOLUTION)", code):
        raise ValueError(f"The solution markers in this cell do not pair up:\n{code}")
    return code.strip("\n")


def learner_copy(source: Path) -> str:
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
    """Write each notebook that `folder` lacks, and return those. One that is there is never touched."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in sources() if not os.path.lexists(folder / source.name)]
    for source in missing:
        write_atomically(folder / source.name, learner_copy(source))
    return [folder / source.name for source in missing]


def find(lesson: str) -> Path:
    """The notebook that "7", "07", "compaction" or "07_compaction.ipynb" means."""
    wanted = Path(lesson.strip().lower()).name.removesuffix(".ipynb")
    for source in sources():
        if wanted.zfill(2) in (source.stem, *source.stem.split("_", 1)) and wanted:
            return source
    raise LookupError(f"There is no lesson {lesson!r}. There are: {', '.join(source.stem for source in sources())}.")


def restore(source: Path, folder: Path) -> Path | None:
    """Write a fresh copy, and return where the edited one was put, if there was one."""
    folder.mkdir(parents=True, exist_ok=True)
    target, fresh, kept = folder / source.name, learner_copy(source), None
    if target.exists() and target.read_bytes() != fresh.encode():
        names = (target.with_stem(f"{target.stem}-edited-{number}") for number in itertools.count(1))
        kept = next(name for name in names if not os.path.lexists(name))
        target.rename(kept)  # a copy could be cut short by a full disk
    try:
        write_atomically(target, fresh)
    except OSError:
        if kept:
            kept.rename(target)
        raise
    return kept
