"""A learner's edited notebook can assign these attributes of a lesson."""

import pkgutil

import pytest

from bethemodel.lessons import tool_calls
from tests.lessons.harness import Notebook, assert_verdict, play


@pytest.mark.parametrize(
    ("package", "attribute", "reset_by"),
    [
        ("tool_calls", "task", "claim edit misspell parallel"),
        ("agent_loop", "fare", "fix"),
        ("tokens", "question", "line"),
        ("tokens", "span", "line"),
        ("tokens", "extract", "line"),
        ("tokens", "task", ""),
        ("tokens", "budget", ""),
        ("real_agent", "workspace", "unasked bare fix lean"),
        ("prompt_injection", "job", "planted obey"),
        ("watchdog", "runbook", ""),
    ],
)
def test_an_assigned_value_lasts_until_a_play_draws_a_new_one(desk, package, attribute, reset_by):
    lesson = pkgutil.resolve_name(f"bethemodel.lessons.{package}:Lesson")(desk)
    own_value = object()
    replaced_in = []
    for name in lesson.EXERCISES:
        setattr(lesson, attribute, own_value)
        assert getattr(lesson, attribute) is own_value
        with lesson.play(name):
            if getattr(lesson, attribute) is not own_value:
                replaced_in.append(name)
    assert replaced_in == reset_by.split()


def test_converse_sends_an_assigned_task(desk):
    lesson = tool_calls.Lesson(desk)

    def cell():
        lesson.task = "Say hello."
        lesson.converse(str)

    play(desk, lesson, "edit", cell, lambda turn: turn.reply("Hello."))
    assert lesson.messages("edit") == [{"role": "user", "content": "Say hello."}]


def test_a_play_is_held_to_an_assigned_budget(desk, monkeypatch):
    notebook = Notebook("05_tokens", desk, 1, monkeypatch)
    notebook.add_released_cells()
    notebook.lesson.budget = 10
    notebook.play("trim", solved=False)
    assert_verdict(notebook.lesson.check("trim"), "not yet", "requests_too_large")
    notebook.lesson.budget = 10_000
    assert_verdict(notebook.lesson.check("trim"), "passed", "within_budget", "10,000")
