"""Rewinding a turn, from Python and by the desk's actions."""

import html
import json

import httpx2
import pytest

from bethemodel import Desk, ToolCall
from bethemodel.core.turn import internal
from bethemodel.experiment import compare, editing, rewind
from bethemodel.wire import chat
from bethemodel.wire.translate import as_body
from tests.support import HELLO, PATHS, act, function, post, until

CALL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": '{"at": "sky"}'}}
STORY = {
    "model": "m",
    "tools": [function("look", {"at": {"type": "string"}})],
    "messages": [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Rain?"}, {"type": "text", "text": "Today."}]},
        {"role": "assistant", "content": "Looking.", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "clouds"},
    ],
}


@pytest.fixture
def answered(desk, background):
    def answered(body, wire="chat", text="Yes."):
        sent = background(post, desk, body, PATHS[wire])
        turn = desk.next_turn(20)
        turn.reply(text)
        assert sent.result(20).status_code == 200
        return turn

    return answered


def texts(turn):
    return [item.text for item in turn.request.items]


def rewound(desk, turn, **fields):
    answer = act(desk, "rewind.rewind", turn=turn.number, fields=fields)
    assert "error" not in answer, answer
    again = desk.pending[-1]
    assert answer["result"]["select"] == again.number
    return again


@pytest.mark.parametrize("wire", PATHS)
def test_each_item_can_be_changed_or_dropped_and_nothing_else_moves(desk, answered, wire):
    turn = answered(as_body(chat.parse(STORY), wire), wire)
    body, before = turn.body, texts(turn)
    assert len(before) == 6
    for index in range(6):
        new = '{"at": "海"}'
        again = rewound(desk, turn, index=str(index), text=new)
        assert (again.request.wire, again.request.purpose) == (wire, "rewind")
        assert texts(again) == [*before[:index], new, *before[index + 1 :]]
        assert texts(rewound(desk, turn, index=str(index), drop="")) == before[:index] + before[index + 1 :]
    assert turn.body == body


def test_dropping_the_only_call_drops_its_message():
    request = chat.parse({"model": "m", "messages": [*HELLO, {"role": "assistant", "tool_calls": [CALL]}]})
    assert editing.without_item(request, 1)["messages"] == HELLO


def test_an_untouched_text_box_keeps_windows_line_ends(desk, answered):
    turn = answered({"model": "m", "messages": [{"role": "user", "content": "a\r\nb"}]})
    assert rewound(desk, turn, index="0", text="a\nb").body == turn.body


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"json": '{"model": '}, "line 1, column 11"),
        ({"json": "null"}, "must be a JSON object"),
        ({"json": '{"model": "m", "messages": [{"content": "x"}]}'}, "'messages[0].role' is required"),
        ({"index": "0", "drop": ""}, "at least one message"),
        ({"index": "7", "text": ""}, "no item 7"),
    ],
)
def test_a_bad_edit_is_explained(desk, answered, fields, why):
    turn = answered({"model": "m", "messages": HELLO})
    assert why in act(desk, "rewind.rewind", turn=turn.number, fields=fields)["error"]
    assert not desk.pending


def test_a_rewind_is_not_a_retry(desk):
    with pytest.raises(httpx2.TimeoutException):
        post(desk, {"model": "m", "messages": HELLO}, timeout=httpx2.Timeout(20, read=0.3))
    (turn,) = until(lambda: desk.history)
    again = rewind(desk, turn)
    assert (again.number, again.state, turn.state, internal(turn).attempts) == (2, "waiting", "hung up", 1)


def test_a_rewind_leaves_the_conversation_and_the_cache_alone(desk, answered):
    def opening(word):
        return [{"role": "system", "content": f"{word} " * 3000}, *HELLO]

    first = answered({"model": "m", "messages": opening("rule")})
    rewind(desk, first).reply("Yes.")
    rewind(desk, first, {"model": "m", "messages": opening("law")}).reply("Yes.")
    second = answered({"model": "m", "messages": [*opening("rule"), {"role": "assistant", "content": "Yes."}, *HELLO]})
    assert internal(second).previous is internal(first)
    assert [internal(turn).conversation == internal(first).conversation for turn in desk.history] == [
        True,
        False,
        False,
        True,
    ]
    assert internal(answered({"model": "m", "messages": opening("law")})).usage.cache_read == 0


def test_history_that_the_server_filled_in_is_written_out(desk, answered):
    first = answered({"model": "m", "input": "My name is Ada."}, "responses", "Noted.")
    link = {"model": "m", "instructions": "Be brief.", "previous_response_id": f"resp_{internal(first).id}"}
    turn = answered(link | {"input": "Who am I?", "temperature": 0.5}, "responses")
    again = rewound(desk, turn, index="1", text="My name is Bo.")
    assert texts(again) == ["Be brief.", "My name is Bo.", "Noted.", "Who am I?"]
    assert (again.body["temperature"], "previous_response_id" in again.body) == (0.5, False)
    assert texts(rewind(desk, turn, turn.body | {"input": "Hm?"})) == [*texts(turn)[:3], "Hm?"]
    with pytest.raises(ValueError, match="cannot be changed"):
        rewind(desk, turn, turn.body | {"previous_response_id": "resp_other"})
    for waiting in desk.pending:
        waiting.reply("Bo.")
    assert texts(answered(link | {"input": "Who am I?"}, "responses")) == texts(turn)


def test_a_comparison_has_the_difference_the_counts_and_both_replies(desk, answered):
    turn = answered(STORY, text="<b>Take a coat.</b>")
    body = turn.body | {"temperature": 2}
    body["messages"][3]["content"] = "<i>blazing sunshine all day long</i>"
    again = rewind(desk, turn, body)
    body["messages"].clear()
    assert again.body["messages"]
    assert "Not answered yet." in repr(compare(turn, again))
    again.reply(calls=[ToolCall("look", {"at": "sea"})])
    view = compare(turn, again)
    assert f"Total: {turn.tokens.total} -> {again.tokens.total} tokens" in view.text
    assert "temperature: not set -> 2" in view.text
    for shown in ("<b>Take a coat.</b>", "blazing", '{"at": "sea"}'):
        assert shown in html.unescape(view.html)
    assert "<b>Take" not in view.html
    assert "<i>blazing" not in view.html
    assert act(desk, "rewind.compare", fields={"rewind": str(again.number)})["result"] == {"html": view.html}


def test_python_says_what_is_wrong(desk, answered):
    turn = answered(STORY)
    with pytest.raises(TypeError, match="takes a turn"):
        rewind(desk, 1)
    with pytest.raises(ValueError, match="not valid JSON"):
        rewind(desk, turn, {"model": {1}})
    with pytest.raises(ValueError, match="must be a JSON object"):
        rewind(desk, turn, json.dumps(STORY))
    other = Desk(0)
    other.stop()
    with pytest.raises(ValueError, match="another desk"):
        rewind(other, turn)
    desk.stop()
    with pytest.raises(ValueError, match="has stopped"):
        rewind(desk, turn)
