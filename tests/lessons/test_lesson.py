"""What every lesson can do, shown on lesson 1 and on the smallest possible lesson."""

import contextlib
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import Turn
from bethemodel.lessons import hello, progress
from bethemodel.lessons._base import (
    BaseLesson,
    Exercise,
    World,
    contains_value,
    finder_for,
    not_yet,
    passed,
    split_by_label,
    ungrounded_values,
)
from bethemodel.wire import chat
from tests.lessons.harness import assert_verdict, play
from tests.support import HELLO, new_turn, post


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
    assert_verdict(lesson.check("rename"), "passed", "model_renamed", "That was the stand-in")


def test_an_interrupt_ends_a_play_quietly(lesson, desk, background, capsys):
    with lesson.play("hello"):
        background(post, desk, {"model": "m", "messages": HELLO})
        desk.next_turn(20)
        raise KeyboardInterrupt
    assert "Run this cell again" in capsys.readouterr().out
    assert_verdict(lesson.check("hello"), "not yet", "interrupted")


def test_a_wrong_name_lists_the_exercises(lesson):
    assert all("hello, no_project" in ask("helo").message for ask in (lesson.check, lesson.hint, lesson.watch))
    assert_verdict(lesson.check("helo"), "not tried", "unknown_exercise", "helo")
    with pytest.raises(ValueError, match="hello, no_project"), lesson.play("helo"):
        pass


def test_a_skipped_cell_is_feedback(lesson, capsys):
    with lesson.play("hello"):
        eval("agent")
    assert "run the cell that defines it" in capsys.readouterr().out


def test_a_verdict_shows_a_learners_text_as_text_and_stores_its_code():
    data, metadata = not_yet("markup", "You wrote `<img src=x>`.", tags=1)._repr_mimebundle_()
    assert "<code>&lt;img src=x&gt;</code>" in data["text/html"]
    assert metadata == {"bethemodel": {"status": "not yet", "code": "markup", "figures": {"tags": 1}}}


@dataclass
class Notes(World):
    board: list
    left: tuple = ()

    def capture(self):
        self.left = tuple(self.board)


def clear_board(rng, board):
    board.clear()
    return Notes(board)


def judge_notes(world, play):
    return passed("noted", " ".join(world.left))


class TinyLesson(BaseLesson):
    NAME = "99_tiny"
    EXERCISES = {  # noqa: RUF012
        name: Exercise(setup=clear_board, judge=judge_notes, stand_in=lambda turn: turn.reply("OK")) for name in "ab"
    }

    def make_setting(self, rng):
        self.board = []
        return self.board


def test_each_judge_gets_its_own_plays_world_even_if_the_cell_raised(desk):
    lesson = TinyLesson(desk)
    for name in "ab":

        def cell(name=name):
            desk.client().chat.completions.create(model="m", messages=HELLO)
            lesson.board.append(name)
            raise ZeroDivisionError

        with contextlib.suppress(ZeroDivisionError):
            play(desk, lesson, name, cell)
    assert [lesson.check(name).message for name in "ab"] == ["a", "b"]


def test_an_exercise_with_no_hints_says_so_and_offers_the_stand_in(desk):
    note = TinyLesson(desk).hint("a")
    assert note.title == "No hint." and 'lesson.watch("a")' in note.message


@pytest.mark.parametrize(
    ("text", "found"),
    [
        *((text, True) for text in ("K47", "gate k47.", "ゲートはK47です", "Ｋ４７", "`K47`", "x_K47")),
        *((text, False) for text in ("K470", "OK47", "K4 7", "")),
    ],
)
def test_a_value_is_found_in_any_script_but_not_inside_another(text, found):
    assert contains_value(text, "K47") is found


GATES = st.sets(st.sampled_from(["K47", "K4", "B12", "北門"]))


@given(told=GATES, said_before=GATES, written=GATES)
def test_a_value_is_grounded_only_by_what_the_model_was_told(told, said_before, written):
    messages = [{"role": "assistant", "content": "、".join(said_before)}, {"role": "user", "content": "、".join(told)}]
    turn = new_turn(chat.parse({"model": "m", "messages": messages})).public
    arguments = (turn, "と".join(written), finder_for(told | said_before | written))
    assert ungrounded_values(*arguments) == sorted(written - told)
    assert ungrounded_values(*arguments, evidence=Turn.text) == sorted(written - told - said_before)
    assert ungrounded_values(*arguments, evidence=lambda turn: "K4") == sorted(written - {"K4"})


class Counting(BaseLesson):
    """A lesson with no setting, in which the stand-in takes over every request but the first."""

    NAME = "counting"
    EXERCISES = {  # noqa: RUF012
        "count": Exercise(
            setup=lambda rng, setting: World(),
            judge=lambda world, play: passed("counted", "Fine.").with_comparison("<Why>", " <b>mine ", "`theirs`"),
            stand_in=lambda turn: turn.reply("by the script"),
            takes_over=lambda turn: "first" not in turn.text(),
        )
    }


def test_the_stand_in_takes_over_only_routine_turns_and_says_so(desk, capsys):
    lesson, replies = Counting(desk), []

    def cell():
        for text in ("first", "second"):
            response = desk.client().chat.completions.create(model="m", messages=[{"role": "user", "content": text}])
            replies.append(response.choices[0].message.content)

    play(desk, lesson, "count", cell, lambda turn: turn.reply("by the learner"))
    assert replies == ["by the learner", "by the script"]
    printed = capsys.readouterr().out
    assert "by the script" in printed and "by the learner" not in printed
    assert_verdict(lesson.check("count"), "passed", "counted")
    assert "count" in progress.load()["counting"]


def test_a_play_gives_its_block_the_world(desk):
    lesson = Counting(desk)
    with lesson.play("count") as world:
        assert world is lesson.current_world(World)


def test_prose_is_shown_as_text_beside_an_example(desk):
    verdict = Counting.EXERCISES["count"].judge(World(), None)
    page = verdict._repr_mimebundle_()[0]["text/html"]
    assert all(text in page for text in ("&lt;Why&gt;", ">&lt;b&gt;mine<", "`theirs`"))
    assert all(text in repr(verdict) for text in ("<Why>", "<b>mine", "`theirs`"))


@pytest.mark.parametrize(
    "text",
    [
        "Goal: a\nNext step: b",
        "intro\n## goal\na\n\n## NEXT STEP\nb\n",
        "- **Goal**: a\nnext step\uff1ab",
        "\uff27\uff2f\uff21\uff2c a\r\n【Next step】b",
    ],
)
def test_labels_are_found_however_they_are_typed(text):
    assert split_by_label(text, ["Goal", "Next step", "Unknown"]) == {"Goal": "a", "Next step": "b"}
