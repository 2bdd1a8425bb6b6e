"""Answers in a learner's own words: no right one is refused, and no wrong or junk one is called passed.

Each file in `answers/` was written and labelled by a model that had seen only the output of `show.py`. The values in
it belong to the question's seed, so a change to what a world draws needs new answers.

Some wrong answers have every value right, and are wrong only in the prose round it, as "not G96" is. No judge reads
prose, so those are marked `unjudged` afterwards, and the verdict must show their words as not checked.
"""

import json
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from bethemodel import Desk
from bethemodel.lessons._base import letters_and_digits
from tests.lessons.harness import Notebook
from tests.lessons.wordings.questions import FOLDER, QUESTIONS

JAPANESE = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
FEW_WRONG_ANSWERS = {("01_hello", "rename"): 6}  # any new name is right


def file_text(notebook, title):
    return (FOLDER / "answers" / f"{notebook}.{title}.toml").read_text(encoding="utf-8")


ANSWERS = {key: tomllib.loads(file_text(*key)) for key in QUESTIONS}
CASES = [
    pytest.param(notebook, question, label, answer, id=f"{notebook}.{title}-{label}-{number}")
    for (notebook, title), question in QUESTIONS.items()
    for label in ("right", "wrong")
    for number, answer in enumerate(ANSWERS[notebook, title][label], 1)
]


@pytest.fixture(scope="module")
def stopper():
    with ThreadPoolExecutor(4) as pool:
        yield pool


@pytest.fixture
def desk(stopper):
    """A desk that is stopped in the background, since a server takes longer to stop than an answer does to try."""
    desk = Desk(0)
    yield desk
    stopper.submit(desk.stop)


def words_of(answer):
    """Each text that the learner typed: the reply, a variable's value, and the fields of a form or a call."""
    texts = [answer.get("text", ""), str(answer.get("value", ""))]
    texts += [call["arguments"] for call in answer.get("calls", ())]
    return [letters_and_digits(text) for text in texts if text]


def is_shown_as_not_checked(answer, verdict):
    shown = [letters_and_digits(comparison.yours) for comparison in verdict.comparisons]
    if "" in shown and answer.keys().isdisjoint({"text", "value"}):
        return True  # the learner sent no words, and is shown that
    return any(part and (part in typed or typed in part) for part in shown for typed in words_of(answer))


@pytest.mark.parametrize(("name", "question", "label", "answer"), CASES)
def test_an_answer_gets_the_verdict_that_it_deserves(name, question, label, answer, desk, monkeypatch):
    verdict = question.attempt(Notebook(name, desk, question.seed, monkeypatch), answer)
    explanation = f"{answer}\n{verdict.code}: {verdict}"
    if answer.get("unjudged"):
        assert is_shown_as_not_checked(answer, verdict), explanation
    else:
        assert (verdict.status == "passed") == (label == "right"), explanation


@pytest.mark.parametrize("key", QUESTIONS, ids=".".join)
def test_a_question_has_enough_answers_of_each_kind(key):
    right, wrong = ANSWERS[key]["right"], ANSWERS[key]["wrong"]
    assert file_text(*key).startswith("# Model-labelled")
    assert len(right) >= 10
    assert len(wrong) >= FEW_WRONG_ANSWERS.get(key, 10)
    assert JAPANESE.search(json.dumps(right, ensure_ascii=False))
    assert not any(answer.get("unjudged") for answer in right)
