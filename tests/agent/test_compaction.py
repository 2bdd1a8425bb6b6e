import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.agent import Call, Prompt, Reply, Result, compaction
from bethemodel.agent.messages import unanswered_calls
from bethemodel.core.reply import Reply as Sent
from bethemodel.core.turn import internal
from bethemodel.lessons.stand_in import standing_in
from tests.agent.scripts import call, fail, newest, paired, say, script

BIG = {"big.txt": "word " * 1500}
READ, FINISH = call("read_file", path="big.txt"), call("finish", answer="ok")
TOO_LONG = fail(400, "This model's maximum context length is 2000 tokens.")


def history_of(steps):
    history = []
    for number, step in enumerate(steps):
        calls = tuple(Call(f"{number}-{n}", "tool", "{}") for n in range(step or 0))
        history += [Prompt("hi")] if step is None else [Reply("", calls), *(Result(c, "done") for c in calls)]
    return history


@given(st.lists(st.none() | st.integers(0, 4), max_size=10), st.integers(0, 20))
def test_no_cut_parts_a_call_from_its_result(steps, size):
    history = history_of(steps)
    cut = compaction.count_to_summarise(history, size)
    truncated = compaction.truncate(history, lambda rest: len(rest) <= size)
    assert bool(truncated) == bool(history)
    beginnings = [history[:at] for at in compaction.cut_points(history)]
    for part in (history[:cut], history[cut:], truncated, *beginnings):
        calls = [c for message in part if isinstance(message, Reply) for c in message.calls]
        assert calls == [message.call for message in part if isinstance(message, Result)]
        assert not unanswered_calls(part)


def test_at_the_threshold_only_the_summary_goes_on(desk, make, protocol):
    with script(desk, READ, say("It holds words."), FINISH):
        assert make(BIG, protocol=protocol, window=2000).run("Count sheep.") == "ok"
    _, summary, after = desk.history
    assert [turn.request.purpose for turn in desk.history] == ["turn", "compaction", "turn"]
    assert "word word" in summary.text()
    assert not summary.request.tools
    assert "It holds words." in after.text()
    assert "word word" not in after.text()
    assert "sheep" not in after.text()


def test_a_focus_and_a_kept_ending(desk, make):
    agent = make(keep=3)
    agent.history += history_of([None, 1, 2])
    ending = agent.history[-3:]
    with script(desk, say("Short.")):
        assert agent.compact("the port")
    assert newest(desk.history[0]).endswith("the port")
    assert paired(desk.history[0])
    assert agent.history == [compaction.summary_prompt("Short."), *ending]


def test_a_bad_summary_loses_nothing(desk, make):
    agent = make()
    assert not agent.compact()
    agent.history += history_of([None, 1])
    bad = [say(" \n"), fail(500), TOO_LONG, lambda turn: internal(turn).finish(Sent("It beg", (), "length"))]
    with script(desk, *bad):
        assert not any(agent.compact() for _ in bad)
    assert agent.history == history_of([None, 1])


def test_a_failing_summary_is_not_asked_for_at_every_step(desk, make):
    with script(desk, READ, say(""), call("list_files"), FINISH):
        assert make(BIG, window=2000).run("Go.") == "ok"


def test_too_long_compacts_and_halves_if_the_summary_is_too_long_too(desk, make, protocol):
    with script(desk, READ, call("list_files"), TOO_LONG, TOO_LONG, say("Words."), FINISH):
        assert make(BIG, protocol=protocol).run("Go.") == "ok"
    last = desk.history[-1]
    assert "word word" not in last.text()
    assert newest(last).endswith("big.txt")
    assert paired(last)


def test_a_request_that_cannot_be_shortened_raises(desk, make):
    with standing_in(desk, TOO_LONG), pytest.raises(openai.BadRequestError):
        make().run("Go.")
    assert len(desk.history) == 1


def test_truncation_drops_the_task(desk, make, protocol):
    with script(desk, READ, call("list_files"), FINISH):
        make(BIG, protocol=protocol, window=2000, when_full="truncate").run("Count sheep.")
    assert "sheep" not in desk.history[-1].text()
    assert desk.history[-1].tokens.total <= 1600
    assert all(map(paired, desk.history))
