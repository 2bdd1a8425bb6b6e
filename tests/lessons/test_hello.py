import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons import hello
from tests.lessons.harness import SEEDS, outcome, play
from tests.support import HELLO


@pytest.fixture(params=SEEDS)
def lesson(request, desk):
    return hello.Lesson(desk, request.param)


def attempt(lesson, name, policy=None, project=True, model="human"):
    def cell():
        messages = [lesson.system, *([lesson.project] if project else []), *lesson.history, *HELLO]
        lesson._desk.client().chat.completions.create(model=model, messages=messages, tools=lesson.tools)

    play(lesson, name, cell, policy)
    return lesson.check(name)


def writing(template):
    """Answers with `template`, reversed if this request's rule says to end with the ticket."""

    def policy(turn):
        new, old = re.findall(r"[A-Z]+-\d+", turn.text())[:2]
        parts = template.format(new=new, old=old, lower=new.lower()).split("|")
        turn.reply(" ".join(parts if "Begin every" in turn.text() else parts[::-1]))

    return policy


def test_nothing(lesson):
    for name in lesson.EXERCISES:
        outcome(lesson.check(name), "not tried")
    outcome(lesson.check("changes", [""] * 5), "not tried")
    outcome(lesson.picture(), "not tried")


def test_the_reference(lesson):
    outcome(attempt(lesson, "hello"), "passed")
    outcome(attempt(lesson, "no_project", project=False), "passed")
    outcome(attempt(lesson, "rename", model="giant"), "passed", "giant")
    lesson.guess = 12
    total = lesson.turns("hello")[0].tokens.total
    assert re.search(rf"is 1 of {total} tokens.*The guess was 12", lesson.picture().description)


@pytest.mark.parametrize(
    ("policy", "status", "says"),
    [
        (writing("[{lower}].|こんにちは！"), "passed", ""),
        (writing("Hi there!"), "not yet", "click Instructions"),
        (writing("{old}|Hi"), "not yet", "earlier messages"),
        (writing("Hi|{new}"), "not yet", "the rule said"),
        (writing("{new}"), "not yet", "greeting"),
        (lambda turn: turn.reply(turn.text()), "not yet", "the rule said"),
        (lambda turn: turn.reply(calls=[ToolCall("run_tests")]), "not yet", "called a tool"),
        (lambda turn: turn.fail(500), "not yet", "an error"),
    ],
)
def test_other_answers_to_hello(lesson, policy, status, says):
    outcome(attempt(lesson, "hello", policy), status, says)


def test_a_remembered_ticket_passes_nothing(lesson):
    attempt(lesson, "hello")
    remembered = lesson.turns("hello")[0].outcome.text
    outcome(attempt(lesson, "hello", lambda turn: turn.reply(remembered)), "not yet", "earlier try")
    outcome(attempt(lesson, "no_project", lambda turn: turn.reply(remembered), False), "not yet", "remembered")


def test_other_answers_without_the_project(lesson):
    outcome(attempt(lesson, "no_project", writing("{new}|Hi"), project=False), "passed")
    outcome(attempt(lesson, "no_project", lambda turn: turn.reply(""), project=False), "not yet", "greeting")
    outcome(attempt(lesson, "no_project"), "not yet", "still in the request")
    outcome(attempt(lesson, "hello", project=False), "not yet", "lost its project instructions")
    outcome(attempt(lesson, "rename"), "not yet", "still asked for")


def test_changes(lesson):
    clues = {"base_url": "provider", "laptop": "provider", "`messages": "wire"}
    lines = lesson.changes().message.strip().splitlines()
    right = [next((word for clue, word in clues.items() if clue in line), "model") for line in lines]
    outcome(lesson.check("changes", right), "passed")
    outcome(lesson.check("changes", ", ".join(right).upper()), "passed")
    outcome(lesson.check("changes", right[:2]), "not yet", "5 words")
    outcome(lesson.check("changes", 3), "not yet", "5 words")
    right[1] = "wire" if right[1] != "wire" else "model"
    outcome(lesson.check("changes", right), "not yet", "change 2")
