import openai
import pytest

from bethemodel import TurnClosed
from bethemodel.core.turn import internal
from tests.support import HELLO, act, connect, post, until


def ask(client, **options):
    return client.chat.completions.create(model="human", messages=HELLO, **options)


@pytest.mark.parametrize("stream", [False, True])
def test_heartbeats_outlast_a_clients_timeout(hasty_desk, background, stream):
    client = hasty_desk.client(timeout=30, _strict_response_validation=True)

    def talk():
        if stream:
            return "".join(chunk.choices[0].delta.content or "" for chunk in ask(client, stream=True))
        return ask(client).choices[0].message.content

    result = background(talk)
    turn = hasty_desk.next_turn(20)
    until(lambda: internal(turn).delivery.heartbeats >= 3)
    turn.reply("Still here.")
    assert result.result(20) == "Still here."


def test_the_kits_client_gets_a_real_status_however_long_it_waits(hasty_desk, background):
    patient = background(ask, hasty_desk.client())
    turn = hasty_desk.next_turn(20)
    background(post, hasty_desk, {"model": "m", "messages": HELLO})
    until(lambda: len(hasty_desk.pending) == 2 and internal(hasty_desk.pending[1]).delivery.heartbeats >= 3)
    turn.fail(429)
    assert isinstance(patient.exception(20), openai.RateLimitError)


@pytest.mark.parametrize(("stream", "raised"), [(False, openai.APIConnectionError), (True, openai.APIError)])
def test_a_failure_after_a_heartbeat_never_looks_like_success(hasty_desk, background, stream, raised):
    result = background(lambda: list(ask(hasty_desk.client(timeout=30), stream=stream)))
    turn = hasty_desk.next_turn(20)
    until(lambda: internal(turn).delivery.heartbeats)
    turn.fail(500)
    assert type(result.exception(20)) is raised


def test_progress_reaches_the_client_while_the_turn_is_open(desk, background):
    seen = []
    result = background(lambda: seen.extend(c.choices[0].delta.content for c in ask(desk.client(), stream=True)))
    turn = desk.next_turn(20)
    turn.say("Looking. ")
    until(lambda: "Looking. " in seen)
    assert desk.pending == (turn,)
    turn.reply("Done.")
    result.result(20)
    assert "".join(filter(None, seen)) == "Looking. Done."


def test_a_retry_is_the_same_turn_with_its_draft_and_progress(desk, background):
    with connect(desk, {"model": "m", "stream": True, "messages": HELLO}):
        turn = desk.next_turn(20)
        turn.say("One moment. ")
        act(desk, "save", turn=1, draft={"text": "half a thought"})
    until(lambda: turn.state == "hung up")
    assert (desk.pending, desk.history) == ((), (turn,))
    assert "The client hung up" in act(desk, "pane", turn=1)["result"]["html"]
    with pytest.raises(TurnClosed, match="hung up"):
        turn.reply("Too late.")

    retry = background(post, desk, {"messages": HELLO, "stream": True, "model": "m"})
    assert desk.next_turn(20) is turn
    assert desk.history == ()
    assert "half a thought" in act(desk, "pane", turn=1)["result"]["html"]
    turn.reply("Here.")
    sent = retry.result(20).text
    assert sent.count("One moment. ") == sent.count("Here.") == 1
    assert sent == "".join(internal(turn).delivery.chunks)


def test_identical_live_requests_are_separate_turns(desk, background):
    results = [background(ask, desk.client()) for _ in range(2)]
    until(lambda: len(desk.pending) == 2)
    for turn in desk.pending:
        turn.reply(f"turn {turn.number}")
    assert {result.result(20).choices[0].message.content for result in results} == {"turn 1", "turn 2"}


def test_a_different_request_does_not_revive_a_turn(desk, background):
    with connect(desk, {"model": "m", "messages": HELLO}):
        first = desk.next_turn(20)
    until(lambda: first.state == "hung up")
    background(post, desk, {"model": "other", "messages": HELLO})
    assert desk.next_turn(20) is not first
