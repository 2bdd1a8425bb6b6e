import pytest

from bethemodel import ToolCall
from bethemodel.core.reply import RequestError
from bethemodel.core.request import ToolChoice
from bethemodel.wire import chat
from tests.support import HELLO, function


def parse(**fields):
    return chat.parse({"model": "m", "messages": HELLO, **fields})


@pytest.mark.parametrize("stream", [False, True])
def test_the_strict_sdk_reads_progress_calls_and_usage(desk, background, stream):
    completions = desk.client(_strict_response_validation=True).chat.completions
    request = {"model": "any-name", "messages": HELLO, "tools": [function("look")], "n": 2}

    def ask():
        if not stream:
            return completions.create(**request)
        with completions.stream(**request, stream_options={"include_usage": True}) as events:
            return events.get_final_completion()

    result = background(ask)
    turn = desk.next_turn(20)
    turn.say("調べます\u2028")
    turn.reply("Now.", calls=[ToolCall("look", {"at": "海"}), ToolCall("look")])
    completion = result.result(20)
    assert (completion.model, len(completion.choices)) == ("any-name", 2)
    assert completion.usage.prompt_tokens == turn.tokens.total
    for choice in completion.choices:
        assert (choice.message.role, choice.message.content) == ("assistant", "調べます\u2028Now.")
        assert [call.function.arguments for call in choice.message.tool_calls] == ['{"at": "海"}', "{}"]
        assert len({call.id for call in choice.message.tool_calls}) == 2
        assert choice.finish_reason == "tool_calls"


def test_each_item_knows_its_part_and_place():
    call = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": ""}}
    request = parse(
        messages=[
            {"role": "developer", "content": "Be brief."},
            {"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "hologram"}]},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": "A gull."},
        ]
    )
    assert [(item.kind, item.part, item.json_path) for item in request.items] == [
        ("text", "instructions", "messages[0]"),
        ("text", "messages", "messages[1].content[0]"),
        ("unknown", "messages", "messages[1].content[1]"),
        ("call", "messages", "messages[2].tool_calls[0]"),
        ("result", "results", "messages[3]"),
    ]
    assert request.newest() == [4]
    assert all(text in request.text() for text in ("Be brief.", "hologram", "look", "A gull."))


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("none", ToolChoice("none")),
        (function("a"), ToolChoice("required", ("a",))),
        ({"allowed_tools": {"mode": "auto", "tools": [function("a")]}}, ToolChoice("auto", ("a",))),
    ],
)
def test_tool_choice(choice, expected):
    assert parse(tool_choice=choice).tool_choice == expected


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"model": None}, "model"),
        ({"messages": []}, "messages"),
        ({"messages": ["hi"]}, "messages[0]"),
        ({"messages": [{"role": "user", "content": 5}]}, "messages[0].content"),
        ({"tools": [{"type": "function", "function": {}}]}, "tools[0].function.name"),
        ({"stream": "yes"}, "stream"),
        ({"n": 0}, "n"),
        ({"tool_choice": "sometimes"}, "tool_choice"),
        ({"functions": [{"name": "old"}]}, "functions"),
    ],
)
def test_a_wrong_field_is_named(fields, place):
    with pytest.raises(RequestError) as refused:
        parse(**fields)
    assert (refused.value.failure.status, refused.value.failure.param) == (400, place)
