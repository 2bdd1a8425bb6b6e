"""Tools that are loaded late, withdrawn, or defined by a provider and run by the client."""

import pytest

from bethemodel import ToolCall, recording
from bethemodel.core.stand_in import standing_in
from bethemodel.tokens.count import count_request
from bethemodel.wire import chat, messages, responses
from tests.support import HELLO, function
from tests.tokens.test_cache import LONG, MARK
from tests.wire import sdks

ABOUT = "Reads the tide table of one harbour."
FOUND = {"type": "function", "name": "tides", "description": ABOUT, "parameters": sdks.SCHEMA, "strict": False}
DEFERRED = {"name": "tides", "description": ABOUT, "input_schema": sdks.SCHEMA, "defer_loading": True}
SEARCH = {"name": "search", "input_schema": sdks.SCHEMA}
OK = {"type": "exit", "exit_code": 0}


@pytest.fixture
def answering(desk):
    with standing_in(desk, lambda turn: turn.reply("Yes.")):
        yield desk


def test_on_messages_a_deferred_tool_is_counted_and_cached_where_a_result_names_it(answering):
    call = {"type": "tool_use", "id": "c", "name": "search", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "tool_reference", "tool_name": "tides"}]}
    start = [{"role": "user", "content": LONG}]
    later = [*start, {"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    with sdks.anthropic_client(answering) as client:
        without, first, second = (
            client.messages.create(model="m", max_tokens=9, messages=said, tools=tools, **MARK).usage
            for said, tools in ((start, [SEARCH]), (start, [SEARCH, DEFERRED]), (later, [SEARCH, DEFERRED]))
        )
    assert without.cache_creation_input_tokens == first.cache_read_input_tokens == second.cache_read_input_tokens > 0
    _without, before, after = answering.history
    assert ABOUT not in before.text()
    assert after.text().index(ABOUT) > after.text().index("Tool found: tides")
    assert after.tokens.tools > before.tokens.tools


@pytest.mark.parametrize(
    "loading",
    [
        {"type": "tool_search_output", "call_id": "c", "execution": "client", "tools": [FOUND]},
        {"type": "additional_tools", "role": "developer", "tools": [FOUND]},
        {"type": "configuration_update", "tools": {"add": [{"definition": FOUND}]}},
    ],
    ids=lambda item: item["type"],
)
def test_on_responses_loading_a_tool_keeps_the_cache(answering, loading, tmp_path):
    start = [{"role": "user", "content": LONG}]
    tools = [FOUND | {"name": "look"}]
    with sdks.openai_client(answering) as client:
        first, second = (
            client.responses.create(model="m", input=said, tools=tools).usage.input_tokens_details
            for said in (start, [*start, loading, *HELLO])
        )
    assert second.cached_tokens == first.cache_write_tokens > 0
    turn = answering.history[-1]
    assert turn.text().index("[tool tides]") > turn.text().index(LONG)
    recording.save([turn], tmp_path / "turn.jsonl")
    assert recording.load(tmp_path / "turn.jsonl")[0].text() == turn.text()


def test_of_a_deferred_namespace_only_the_name_and_description_are_given():
    tides = FOUND | {"defer_loading": True}
    harbour = {"type": "namespace", "name": "harbour", "description": "About the port.", "tools": [tides]}
    text = responses.parse({"model": "m", "input": "hi", "tools": [harbour]}).text()
    assert ("About the port." in text, ABOUT in text) == (True, False)


def test_a_lapsed_system_message_is_hidden_and_its_removal_of_a_tool_holds():
    removal = {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "search"}}
    system = {"role": "system", "content": [{"type": "text", "text": ABOUT}, removal], "clear_at": "next_user_message"}
    now, later = (
        messages.parse_context({"model": "m", "messages": said, "tools": [SEARCH]})
        for said in ([*HELLO, system], [*HELLO, system, *HELLO])
    )
    assert (ABOUT in now.text(), ABOUT in later.text()) == (True, False)
    assert now.tool_choice.mode == later.tool_choice.mode == "none"


def test_text_that_looks_like_base64_stays_readable():
    listing = "".join(f"folder{number}/\n" for number in range(80))
    output = {"type": "shell_call_output", "call_id": "c", "output": [{"stdout": listing, "stderr": "", "outcome": OK}]}
    assert listing in responses.parse({"model": "m", "input": [output]}).text()


def test_a_schema_behind_a_reference_is_counted():
    def count(description):
        tool = function("book", {"trip": {"$ref": "#/$defs/Trip"}})
        trip = {"type": "object", "properties": {"to": {"type": "string", "description": description}}}
        tool["function"]["parameters"]["$defs"] = {"Trip": trip}
        return count_request(chat.parse({"model": "m", "messages": HELLO, "tools": [tool]})).tools

    assert count(ABOUT) > count("Where")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("tool", "arguments", "call_type"),
    [
        ({"type": "shell", "environment": {"type": "local"}}, {"commands": ["ls"]}, "shell_call"),
        ({"type": "local_shell"}, {"type": "exec", "command": ["ls"], "env": {}}, "local_shell_call"),
        ({"type": "apply_patch"}, {"type": "delete_file", "path": "a.txt"}, "apply_patch_call"),
        ({"type": "computer"}, {"actions": [{"type": "screenshot"}]}, "computer_call"),
        (
            {"type": "computer_use_preview", "display_width": 800, "display_height": 600, "environment": "linux"},
            {"type": "screenshot"},
            "computer_call",
        ),
        (
            {"type": "video_read", "execution": "client"},
            {"video_id": "v", "start_seconds": 0, "end_seconds": 5, "modalities": ["frames"]},
            "video_read_call",
        ),
    ],
)
def test_a_tool_that_the_client_runs_is_called_by_its_own_item(desk, tool, arguments, call_type, stream):
    request = {"model": "m", "input": "hi", "tools": [tool]}
    call = ToolCall(tool["type"], arguments)
    with standing_in(desk, lambda turn: turn.reply(calls=[call])), sdks.openai_client(desk) as client:
        if stream:
            response = list(client.responses.create(**request, stream=True))[-1].response
        else:
            response = client.responses.create(**request)
    (item,) = response.output
    assert (item.type, item.call_id) == (call_type, call.id)
    (read_back,) = responses.parse({"model": "m", "input": [item.to_dict()]}).items
    assert (read_back.kind, read_back.name) == ("call", tool["type"])


def test_a_shell_in_the_providers_container_is_hosted():
    shell = {"type": "shell", "environment": {"type": "container_auto"}}
    assert responses.parse({"model": "m", "input": "hi", "tools": [shell]}).tool("shell") is None


@pytest.mark.parametrize(("family", "member"), [("computer", "screenshot"), ("browser", "list_tabs")])
def test_a_member_of_a_toolset_is_called_with_the_toolsets_name(desk, family, member):
    tools = [{"type": f"{family}_toolset_20260801"}]
    with standing_in(desk, lambda turn: turn.reply(calls=[ToolCall(member)])), sdks.anthropic_client(desk) as client:
        (block,) = client.messages.create(model="m", max_tokens=99, messages=HELLO, tools=tools).content
    assert (block.name, block.toolset_name) == (member, family)
