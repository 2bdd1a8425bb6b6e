import socket

import pytest

from bethemodel.core.reply import Call
from bethemodel.desk.review import review_reply
from bethemodel.desk.validation import schema_problems
from bethemodel.wire import chat
from tests.support import HELLO, function

READ = function(
    "read_file",
    {"path": {"type": "string"}, "start": {"type": "integer", "minimum": 1}, "mode": {"enum": ["text", "hex"]}},
    ["path"],
)
READ["function"]["parameters"]["additionalProperties"] = False
GOOD = ("read_file", '{"path": "a"}')
TITLE = {"type": "json_schema", "json_schema": {"schema": {"type": "object", "required": ["title"]}}}


@pytest.mark.parametrize(
    ("fields", "text", "calls", "expected"),
    [
        ({}, "Hi", [GOOD, GOOD], None),
        ({}, " ", [], "The reply is empty. Type some text, or call a tool."),
        ({}, "", [("readFile", "{}")], "This request offers no tool named “readFile”. Did you mean “read_file”?"),
        ({}, "", [("read_file", "{}")], "“path” is required, but it is missing."),
        ({}, "", [GOOD, ("read_file", "")], "Call 2: The arguments are empty."),
        ({}, "", [("read_file", "[]")], "“Arguments” must be an object, not []."),
        ({}, "", [("read_file", "{path}")], "The arguments are not valid JSON"),
        ({}, "", [("read_file", '{"path": "a", "start": "x"}')], '“start” must be a whole number, not "x".'),
        ({}, "", [("read_file", '{"path": "a", "start": 0}')], "“start” must be at least 1."),
        ({}, "", [("read_file", '{"path": "a", "mode": "x"}')], '“mode” must be one of "text", "hex", not "x".'),
        ({}, "", [("read_file", '{"path": "a", "end": 1}')], "“end” is not a known field."),
        ({"tool_choice": "none"}, "", [GOOD], "tool_choice to none"),
        ({"tool_choice": "required"}, "Hi", [], "requires a call to a tool"),
        ({"tool_choice": function("other")}, "", [GOOD], "allows only other"),
        ({"parallel_tool_calls": False}, "", [GOOD, GOOD], "one call at a time"),
        ({"response_format": TITLE}, "Hi", [], "asks for JSON"),
        ({"response_format": TITLE}, "{}", [], "“title” is required"),
        ({"response_format": TITLE}, '{"title": 1}', [], None),
    ],
)
def test_each_mistake_has_its_own_sentence(fields, text, calls, expected):
    request = chat.parse({"model": "m", "messages": HELLO, "tools": [READ], **fields})
    found = review_reply(request, text, [Call("id", *call) for call in calls])
    assert [expected in problem for problem in found] == ([True] if expected else [])


def test_a_wrong_name_does_not_hide_broken_arguments():
    request = chat.parse({"model": "m", "messages": HELLO, "tools": [READ]})
    name, arguments = review_reply(request, "", [Call("id", "readFile", "{path}")])
    assert ("no tool named" in name, "not valid JSON" in arguments) == (True, True)


@pytest.mark.parametrize(
    ("value", "schema", "expected"),
    [
        ("", {"minLength": 1}, "It must have at least 1 character."),
        ("abc", {"maxLength": 2}, "It must have at most 2 characters."),
        ([], {"minItems": 2}, "It must have at least 2 items."),
        ([1, 2], {"maxItems": 1}, "It must have at most 1 item."),
        (5, {"type": ["string", "null"]}, "It must have one of the types string, null, and 5 does not."),
        (5, {"const": "a"}, 'It must be "a".'),
    ],
)
def test_a_limit_is_explained(value, schema, expected):
    assert schema_problems(value, schema, "It") == [expected]


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"pattern": "(a|aa)+$"}, {"type": "wrong"}])
def test_a_schema_that_cannot_be_checked_says_so(schema):
    [problem] = schema_problems("a" * 80 + "!", schema, "It")
    assert "could not be checked" in problem


def test_a_remote_reference_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        [problem] = schema_problems(1, {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/schema"}, "It")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "another address" in problem
