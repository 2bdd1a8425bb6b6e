"""Prints all that a learner has seen at each question, and nothing of the judge, for whoever is to write answers.

python -m tests.lessons.wordings.show [NOTEBOOK_PREFIX]
"""

import contextlib
import io
import json
import sys
import tempfile

import pytest

from bethemodel import Desk
from bethemodel.lessons import copies
from tests.lessons.harness import Notebook
from tests.lessons.wordings.questions import QUESTIONS


def learners_cells(name, question):
    """The cells of the learner's copy, up to the exercise's check."""
    for cell in json.loads(copies.learner_copy(copies.find(name)))["cells"]:
        source = "".join(cell["source"])
        yield f"```python\n{source}\n```" if cell["cell_type"] == "code" else source
        if cell["cell_type"] == "code" and f'lesson.check("{question.exercise}"' in source:
            return


def describe(name, title, question):
    seen, desk = [], Desk(0)
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        patch.setenv("BETHEMODEL_DIR", folder)
        with contextlib.redirect_stdout(io.StringIO()):
            verdict = question.attempt(Notebook(name, desk, question.seed, patch), None, seen)
    desk.stop()
    assert verdict.status == "passed", verdict
    yield f"======== QUESTION {name}.{title} ========"
    yield from learners_cells(name, question)
    yield f"-------- WHAT YOU WRITE --------\n{question.note}"
    if question.variable:
        yield f"The value of `{question.variable}`."
    for turn in seen:
        yield f"-------- THE REQUEST ON THE DESK --------\n{turn.text()}"


if __name__ == "__main__":
    for (name, title), question in QUESTIONS.items():
        if f"{name}.{title}".startswith("".join(sys.argv[1:2])):
            print(*describe(name, title, question), sep="\n\n", end="\n\n")
