import pytest

from bethemodel.lessons import hello
from bethemodel.lessons._old_feedback import not_yet
from tests.lessons.harness import outcome
from tests.support import HELLO, post


@pytest.fixture
def lesson(desk):
    return hello.Lesson(desk, 1)


def test_hints_come_in_steps_and_end_with_the_stand_in(lesson):
    hints = [repr(lesson.hint("hello")) for _ in range(4)]
    assert [hint[:11] for hint in hints] == ["Hint 1 of 3", "Hint 2 of 3", "Hint 3 of 3", "Hint 3 of 3"]
    assert ["lesson.watch" in hint for hint in hints] == [False, False, True, True]


def test_a_pass_by_the_stand_in_says_so(lesson, desk):
    lesson.watch("rename", pause=0)
    with lesson.play("rename"):
        desk.client().chat.completions.create(model="giant", messages=HELLO)
    outcome(lesson.check("rename"), "passed", "That was the stand-in")


def test_an_interrupt_ends_a_play_quietly(lesson, desk, background, capsys):
    with lesson.play("hello"):
        background(post, desk, {"model": "m", "messages": HELLO})
        desk.next_turn(20)
        raise KeyboardInterrupt
    assert "Run this cell again" in capsys.readouterr().out
    outcome(lesson.check("hello"), "not yet", "interrupted")


def test_a_wrong_name_lists_the_exercises(lesson):
    assert all("It has: hello" in ask("helo").message for ask in (lesson.check, lesson.hint, lesson.watch))
    with pytest.raises(ValueError, match="It has: hello"), lesson.play("helo"):
        pass


def test_a_skipped_cell_is_feedback(lesson, capsys):
    with lesson.play("hello"):
        eval("agent")
    assert "run the cell that defines it" in capsys.readouterr().out


def test_a_learners_text_stays_text_in_a_verdict():
    assert "<code>&lt;img src=x&gt;</code>" in not_yet("You wrote `<img src=x>`.")._repr_html_()
