import anthropic
import pytest

from bethemodel import ToolCall
from bethemodel.core.request import ToolChoice
from bethemodel.core.turn import internal
from bethemodel.wire import messages
from tests.support import HELLO, post, until
from tests.wire import sdks

BODY = {"model": "m", "max_tokens": 9, "messages": HELLO}


@pytest.mark.parametrize("stream", [False, True])
def test_arguments_that_are_not_an_object_are_wrapped(desk, background, stream):
    result = background(sdks.messages, desk, stream)
    desk.next_turn(30).reply(calls=[ToolCall("look", text) for text in ('{"at": ', "[1]", "")])
    assert [call[2] for call in result.result(30).calls] == [{"INVALID_JSON": '{"at": '}, {"INVALID_JSON": "[1]"}, {}]


@pytest.mark.parametrize(("agent", "pings"), [("claude-cli/2.1", False), ("Anthropic/Python", True)])
def test_the_heartbeat_suits_the_client(hasty_desk, background, agent, pings):
    result = background(post, hasty_desk, BODY | {"stream": True}, "/v1/messages", {"user-agent": agent})
    turn = hasty_desk.next_turn(30)
    until(lambda: internal(turn).delivery.heartbeats >= 2)
    turn.reply(calls=[ToolCall("look")])
    sent = result.result(30).text
    assert ("event: ping" in sent, '"text_delta","text":""' in sent) == (pings, not pings)
    assert sent.count("event: content_block_start") == sent.count("event: content_block_stop") == (1 if pings else 2)


def test_a_text_block_has_no_null_citations_and_can_be_sent_back(desk, background):
    """Vercel's AI SDK throws a whole reply away if it has them."""
    result = background(post, desk, BODY, "/v1/messages")
    desk.next_turn(30).reply("At ten.")
    content = result.result(30).json()["content"]
    assert content == [{"type": "text", "text": "At ten."}]
    history = [*HELLO, {"role": "assistant", "content": content}, *HELLO]
    result = background(post, desk, BODY | {"messages": history}, "/v1/messages")
    desk.next_turn(30).reply("Still at ten.")
    assert result.result(30).status_code == 200


def test_counting_and_warming_the_cache_skip_the_learner(desk):
    with sdks.anthropic_client(desk) as client:
        count = client.messages.count_tokens(model="m", messages=HELLO).input_tokens
        whole = client.messages.create(**BODY | {"max_tokens": 0})
        with client.messages.stream(**BODY | {"max_tokens": 0}) as events:
            streamed = events.get_final_message()
    for message in (whole, streamed):
        assert (message.content, message.stop_reason, message.usage.input_tokens) == ([], "max_tokens", count)
    assert (desk.pending, desk.history) == ((), ())


def test_errors_of_the_server_have_anthropics_shape(desk):
    with sdks.anthropic_client(desk, api_key="wrong") as client, pytest.raises(anthropic.AuthenticationError) as denied:
        client.models.list()
    with sdks.anthropic_client(desk) as client, pytest.raises(anthropic.NotFoundError) as unknown:
        client.messages.batches.list()
    assert denied.value.body["error"]["type"] == "authentication_error"
    assert unknown.value.body["error"]["type"] == "not_found_error"


def test_tools_and_their_choice():
    tools = [{"type": "bash_20250124", "name": "bash"}, {"type": "web_search_20250305", "name": "web_search"}]
    choice = {"type": "tool", "name": "bash", "disable_parallel_tool_use": True}
    request = messages.parse(BODY | {"tools": tools, "tool_choice": choice})
    assert [tool.kind for tool in request.tools] == ["function", "hosted"]
    assert request.tool_choice == ToolChoice("required", ("bash",), parallel=False)
