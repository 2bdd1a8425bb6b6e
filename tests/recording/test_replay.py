import json

import openai
import pytest

from bethemodel import Desk, recording
from bethemodel.core.turn import internal
from bethemodel.lessons.stand_in import standing_in
from tests.recording import tides
from tests.support import HELLO, post


@pytest.fixture
def recorded(tmp_path):
    def record(*agents):
        earlier = Desk(0)
        try:
            recording.save(tides.played(earlier, *agents), tmp_path / "tides.jsonl")
        finally:
            earlier.stop()
        return tmp_path / "tides.jsonl"

    return record


def test_conversations_replay_in_any_order_with_their_call_ids(desk, recorded):
    path = recorded(*tides.AGENTS)
    with recording.replay(desk, path):
        assert [agent(desk) for agent in reversed(tides.AGENTS)] == ["At 06:42 🌊"] * 3
    assert {internal(turn).outcome for turn in desk.history} == {
        internal(turn).outcome for turn in recording.load(path)
    }
    assert internal(desk.history[0]).progress == ["Let me "]


@pytest.mark.parametrize("agent", tides.AGENTS)
def test_drift_is_a_400_and_then_an_error(desk, recorded, agent):
    with pytest.raises(AssertionError, match="differs from turn 2") as caught, recording.replay(desk, recorded(agent)):
        agent(desk, table="07:15")
    assert "]\n- 06:42\n+ 07:15" in str(caught.value)
    assert caught.value.__cause__.status_code == 400 and "+ 07:15" in str(caught.value.__cause__)


def test_drift_is_raised_even_if_the_agent_swallows_it(desk, recorded):
    with (
        pytest.raises(AssertionError, match=r"\+ 'Use the tide table. '"),
        recording.replay(desk, recorded(tides.chat)),
        pytest.raises(openai.BadRequestError),
    ):
        tides.chat(desk, rules=tides.RULES + " ")


def test_extra_and_unused_turns_are_named(desk, recorded):
    with pytest.raises(AssertionError, match="An extra request"), recording.replay(desk, recorded(tides.chat)):
        tides.chat(desk)
        assert post(desk, {"model": "m", "messages": HELLO}).status_code == 400
    path = recorded(tides.chat, tides.messages)
    with pytest.raises(AssertionError, match="never used: 3, 4"), recording.replay(desk, path):
        tides.chat(desk)


def test_ignored_text_may_differ_and_the_agents_own_fault_is_kept(desk, recorded):
    with recording.replay(desk, path := recorded(tides.chat), ignore=[r"\d\d:\d\d"]):
        assert tides.chat(desk, table="07:15") == "At 06:42 🌊"
    with pytest.raises(KeyError), recording.replay(desk, path):
        raise KeyError


def test_a_failure_and_its_retry_replay(desk, tmp_path):
    def twice():
        answers = [post(desk, {"model": "m", "messages": HELLO}) for _ in range(2)]
        return [(answer.status_code, answer.headers.get("retry-after")) for answer in answers]

    with standing_in(desk, lambda turn: turn.reply("Hi") if turn.number > 1 else turn.fail(429, retry_after=2)):
        twice()
    recording.save(desk.history, tmp_path / "a")
    with recording.replay(desk, tmp_path / "a"):
        assert twice() == [(429, "2"), (200, None)]


def test_half_a_recording_is_not_replayed(desk, recorded):
    path = recorded(tides.chat)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match="line 3"), recording.replay(desk, path):
        pytest.fail("The block ran.")


def test_a_recording_whose_keys_were_sorted_still_replays(desk, recorded):
    path = recorded(*tides.AGENTS)
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    path.write_text("\n".join(json.dumps(record, indent=2, sort_keys=True) for record in records), encoding="utf-8")
    with recording.replay(desk, path):
        assert [agent(desk) for agent in tides.AGENTS] == ["At 06:42 🌊"] * 3


def test_a_secret_that_a_request_reveals_is_not_a_difference(desk, tmp_path):
    def ask(**fields):
        return post(desk, {"model": "m", "messages": [{"role": "user", "content": "Use harbour-2026."}], **fields})

    with standing_in(desk, lambda turn: turn.reply("Hi")):
        ask()
    recording.save(desk.history, tmp_path / "a")
    with recording.replay(desk, tmp_path / "a"):
        assert ask(api_key="harbour-2026").status_code == 200
