"""Failing on purpose, and the cache in `usage`, as the real SDKs see them on every wire."""

import json
from dataclasses import replace

import anthropic
import httpx2
import openai
import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from tests.support import HELLO, act, until
from tests.wire import sdks

pytestmark = [
    pytest.mark.parametrize("ask", [sdks.chat, sdks.responses, sdks.messages]),
    pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"]),
]


@pytest.fixture
def start(desk, background, ask, stream):
    def start():
        result = background(ask, desk, stream)
        return desk.next_turn(30), result

    return start


def press(desk, turn, text="", **fields):
    return act(desk, "misbehave.end", turn=turn.number, fields=fields, draft={"text": text})


def is_too_long(error, ask):
    assert type(error).__name__ == "BadRequestError"
    if ask is sdks.messages:
        return error.body["error"]["message"].startswith("prompt is too long: ")
    return (error.code, error.param) == ("context_length_exceeded", "messages" if ask is sdks.chat else "input")


def test_statuses(desk, start, ask):
    turn, result = start()
    assert "retry delay" in press(desk, turn, how="429", delay="soon")["error"]
    press(desk, turn, how="429", delay="1.5")
    error = result.exception(30)
    assert type(error).__name__ == "RateLimitError" and "in 1.5s" in error.message
    assert (error.response.headers["retry-after"], error.response.headers["retry-after-ms"]) == ("2", "1500")
    turn, result = start()
    press(desk, turn, how="500")
    assert type(result.exception(30)).__name__ == "InternalServerError"
    turn, result = start()
    press(desk, turn, how="overflow")
    assert is_too_long(result.exception(30), ask)


def test_a_cut_reply_and_a_refusal(desk, start):
    turn, result = start()
    assert "would cut nothing" in press(desk, turn, "one two three four", how="cut", limit="4")["error"]
    press(desk, turn, "one two three four", how="cut")
    answer = result.result(30)
    assert (answer.text, answer.stop, answer.usage[1]) == ("one two", "length", 2)
    turn, result = start()
    press(desk, turn, "No.", how="refuse")
    assert (result.result(30).text, result.result().stop) == ("No.", "refusal")


def test_a_dropped_connection(desk, start, stream):
    turn, result = start()
    press(desk, turn, "Half of a", how="drop")
    lost = (httpx2.RemoteProtocolError, openai.APIConnectionError, anthropic.APIConnectionError)
    assert isinstance(result.exception(30), lost)
    assert ("Half of a" in "".join(internal(turn).delivery.chunks)) is stream and internal(turn).delivery.status == 200
    assert ">dropped<" in act(desk, "pane", turn=turn.number)["result"]["html"]


def test_the_learner_is_told_when_it_is_too_late_for_a_status(hasty_desk, background, ask, stream):
    result = background(ask, hasty_desk, stream)
    turn = hasty_desk.next_turn(30)
    until(lambda: internal(turn).delivery.heartbeats)
    assert "no longer be a real 429" in press(hasty_desk, turn, how="429")["result"]["html"]
    assert turn.state == "waiting"
    press(hasty_desk, turn, anyway="429")
    assert type(result.exception(30)).__name__ in ("APIError", "APIStatusError", "APIConnectionError")
    assert "not a real 429" in act(hasty_desk, "pane", turn=turn.number)["result"]["html"]


def test_the_context_window(desk, start, ask, stream):
    turn, result = start()
    turn.reply("ok")
    size = result.result(30).usage[0]
    act(desk, "misbehave.window", fields={"window": str(size - 1)})
    with pytest.raises((openai.APIError, anthropic.APIError)) as refused:
        ask(desk, stream)
    assert is_too_long(refused.value, ask) and desk.inbox.turns() == (internal(turn),)
    assert f"{size} tokens" in desk.inbox.notice and f"set to {size - 1}" in desk.inbox.notice
    act(desk, "misbehave.window", fields={"window": str(size)})
    turn, result = start()
    turn.reply("ok")
    assert result.result(30).text == "ok"


def test_usage_reports_the_cache(desk, start, ask, stream, monkeypatch):
    monkeypatch.setitem(
        HELLO[0], "content", [{"type": "text", "text": "hello", "cache_control": {"type": "ephemeral"}}]
    )
    desk.inbox.prices = replace(desk.inbox.prices, cache=replace(desk.prices.cache, minimum=10))
    turn, result = start()
    turn.fail(500)
    result.exception(30)
    usages = []
    for _ in range(2):
        turn, result = start()
        turn.reply("ok")
        usages.append(result.result(30).usage)
    total = turn.tokens.total
    assert usages == [(total, 1, 0, total - 3), (total, 1, total - 3, 0)]
    if ask is sdks.messages and stream:
        opening = json.loads(internal(turn).delivery.chunks[0].partition("data: ")[2])["message"]["usage"]
        assert (opening["input_tokens"], opening["cache_read_input_tokens"]) == (3, total - 3)


def test_a_call_is_cut_inside_its_arguments(desk, start, ask, stream):
    turn, result = start()
    turn.reply(calls=[ToolCall("look", {"at": "the tide " * 20}), ToolCall("look")], max_tokens=10)
    [call] = internal(turn).outcome.calls
    assert call.arguments == '{"at": "the tide'
    if ask is sdks.messages:
        assert (result.result(30).stop, result.result().calls) == ("length", [(call.id, "look", {})])
    else:  # the SDK hands over half of an object, and reading it is the agent's problem
        assert isinstance(error := result.exception(30), json.JSONDecodeError) and error.doc == call.arguments
