"""Answers in a learner's own words: no right one is refused, and no wrong or junk one is passed.

Each file in `answers/` was written and labelled by a model that had seen only the output of `show.py`. The values in
it belong to the question's seed, so a change to what a world draws needs new answers.
"""

import tomllib

import pytest

from tests.lessons.harness import Notebook
from tests.lessons.wordings.questions import FOLDER, QUESTIONS


def answers_to(notebook, title):
    path = FOLDER / "answers" / f"{notebook}.{title}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


CASES = [
    pytest.param(notebook, question, label, answer, id=f"{notebook}.{title}-{label}-{number}")
    for (notebook, title), question in QUESTIONS.items()
    for label in ("right", "wrong")
    for number, answer in enumerate(answers_to(notebook, title).get(label, ()), 1)
]


@pytest.mark.parametrize(("name", "question", "label", "answer"), CASES)
def test_an_answer_gets_the_verdict_that_it_deserves(name, question, label, answer, desk, monkeypatch):
    verdict = question.attempt(Notebook(name, desk, question.seed, monkeypatch), answer)
    assert (verdict.status == "passed") == (label == "right"), f"{answer}\n{verdict.code}: {verdict}"
