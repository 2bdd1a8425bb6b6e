import json
import re

import pytest

from bethemodel import ToolCall
from tests.support import HELLO, act, function, post

READ = function("read", {"path": {"type": "string"}}, ["path"])
NAME = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


@pytest.fixture
def ask(desk, background):
    def ask(messages=HELLO, **fields):
        result = background(post, desk, {"model": "m", "messages": messages, **fields}, timeout=120)
        return desk.next_turn(20), result

    return ask


def said(text, *arguments):
    calls = [{"id": it, "type": "function", "function": {"name": "read", "arguments": it}} for it in arguments]
    results = [{"role": "tool", "tool_call_id": it, "content": "A result."} for it in arguments]
    return [{"role": "assistant", "content": text, "tool_calls": calls or None}, *(results or HELLO)]


def choices(desk, turn):
    html = act(desk, "fragment", view={"view": "same_again.list", "turn": turn.number})["result"]
    return html, [(source, int(number)) for source, number in re.findall(r'source="(\w+)" data-number="(\d+)"', html)]


def fill_and_send(desk, turn, result, choice, draft):
    act(desk, "same_again.fill", turn=turn.number, draft=draft, source=choice[0], number=choice[1])
    filled = desk.state.drafts[turn.number]
    act(desk, "send", turn=turn.number, draft=json.loads(json.dumps(filled, default=vars)), anyway=True)
    return filled, result.result(30).json()["choices"][0]["message"]


def test_this_conversation_comes_first_and_a_reply_is_listed_once(desk, ask):
    for text in ("<b>elsewhere", "twice"):
        ask([{"role": "user", "content": text}])[0].reply(text)
    ask()[0].fail(500)
    turn, _ = ask([*HELLO, *said("twice"), *said("", "{}"), *said("twice")])
    html, found = choices(desk, turn)
    assert found == [("request", 5), ("request", 3), ("turn", 1)]
    assert "&lt;b&gt;elsewhere" in html


def test_filling_keeps_what_was_typed_and_what_no_form_can_hold(desk, ask):
    turn, result = ask([*HELLO, *said("Again.", '{"path": "a"}', "{broken")], tools=[READ])
    typed = {"text": "Mine.", "calls": [{"name": "read", "raw": '{"path": "mine"}'}]}
    filled, message = fill_and_send(desk, turn, result, choices(desk, turn)[1][0], typed)
    assert message["content"] == "Mine.\n\nAgain."
    sent = [call["function"]["arguments"] for call in message["tool_calls"]]
    assert sent == ['{"path": "mine"}', '{"path": "a"}', "{broken"]
    assert filled.calls[1].raw is None


def test_a_repeated_call_gets_an_id_of_its_own(desk, ask):
    first = ToolCall("read", {"path": "a"})
    ask(tools=[READ])[0].reply(calls=[first])
    turn, result = ask(tools=[READ])
    _, message = fill_and_send(desk, turn, result, ("turn", 1), {})
    assert [call["id"] != first.id for call in message["tool_calls"]] == [True]


def test_structured_output_goes_back_into_its_form(desk, ask):
    wants_json = {"type": "json_schema", "json_schema": {"name": "pet", "schema": NAME}}
    turn, result = ask([*HELLO, *said('{"name": "ポチ"}')], response_format=wants_json)
    filled, message = fill_and_send(desk, turn, result, ("request", 1), {})
    assert filled.text == "" and "ポチ" in filled.output.values.values()
    assert json.loads(message["content"]) == {"name": "ポチ"}


def test_a_reply_on_the_same_form_comes_first_and_fills_the_fields_that_are_empty(desk, ask):
    schema = {"type": "object", "properties": {"name": {"type": "string"}, "kind": {"type": "string"}}}
    wants_json = {"type": "json_schema", "json_schema": {"name": "pet", "schema": schema}}
    first, _result = ask(response_format=wants_json)
    first.reply('{"name": "Gruff", "kind": "goat"}')
    turn, result = ask([*HELLO, *said("Other words.")], response_format=wants_json)
    choice = choices(desk, turn)[1][0]
    assert choice == ("turn", first.number)
    _filled, message = fill_and_send(desk, turn, result, choice, {"output": {"values": {"/name": "ポチ", "/kind": ""}}})
    assert json.loads(message["content"]) == {"name": "ポチ", "kind": "goat"}


def test_a_first_turn_has_nothing_to_repeat(desk, ask):
    turn, _ = ask()
    assert "data-same-again" not in act(desk, "pane", turn=turn.number)["result"]["html"]
    assert "error" in act(desk, "same_again.fill", turn=turn.number, draft={}, source="turn", number=1)
