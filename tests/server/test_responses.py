import json
import socket

import openai
import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from tests.support import post, until
from tests.wire.sdks import openai_client


@pytest.fixture
def client(desk):
    with openai_client(desk) as client:
        yield client


@pytest.fixture
def talk(desk, background, client):
    def talk(reply="Aye.", calls=(), create=client.responses.create, **request):
        result = background(create, model="human", **request)
        until(lambda: desk.pending or (result.done() and result.result()))
        turn = desk.next_turn(30)
        turn.reply(reply, calls=calls)
        return turn, result.result(30)

    return talk


def context(turn):
    return [(item.text, item.stored) for item in turn.request.items]


def test_a_chain_carries_items_but_not_instructions(talk, client):
    _, first = talk("One.", input="First?", instructions="Be brief.")
    middle, second = talk("Two.", input="Second?", previous_response_id=first.id)
    request = {"input": "Third?", "previous_response_id": second.id, "instructions": "Be long."}
    last, _ = talk(**request)
    stored = [(text, True) for text in ("First?", "One.", "Second?", "Two.")]
    assert context(last) == [("Be long.", False), *stored, ("Third?", False)]
    assert last.request.items[2].json_path == f"{first.id}.output[0].content[0]"
    assert last.request.items[1] is middle.request.items[0]  # shared, and not copied
    assert last.request.conversation_id == middle.request.conversation_id == first.id
    assert client.responses.input_tokens.count(**request).input_tokens == last.tokens.total
    assert client.responses.retrieve(second.id) == second
    listed = client.responses.input_items.list(second.id, limit=2)
    assert [item.content[0].text for item in listed] == ["Second?", "One.", "First?"]


def test_what_is_not_stored_or_is_deleted_cannot_be_used(talk, client):
    gone = [talk(input="Hi", store=store)[1] for store in (False, True)]
    client.responses.delete(gone[1].id)
    for response in gone:
        with pytest.raises(openai.BadRequestError) as refused:
            client.responses.create(model="m", input="Hi", previous_response_id=response.id)
        assert refused.value.code == "previous_response_not_found"
        with pytest.raises(openai.NotFoundError):
            client.responses.retrieve(response.id)
        with pytest.raises(openai.NotFoundError, match=response.output[0].id):
            client.responses.create(model="m", input=[{"id": response.output[0].id}])


def test_a_reference_is_filled_in(talk):
    _, first = talk("", [call := ToolCall("look", {"at": "sea"})], input="Hi")
    result = {"type": "function_call_output", "call_id": call.id, "output": "A gull."}
    turn, _ = talk(input=[{"id": first.output[0].id}, result])
    assert context(turn) == [('{"at": "sea"}', True), ("A gull.", False)]


def test_a_conversation(talk, client):
    conversations = client.conversations
    name = conversations.create(items=[{"role": "user", "content": "Seed."}]).id
    talk("One.", input="First?", conversation=name, store=False)
    added = conversations.items.create(name, items=[{"role": "user", "content": "Oops."}]).data[0]
    assert conversations.items.retrieve(added.id, conversation_id=name) == added
    conversations.items.delete(added.id, conversation_id=name)
    with pytest.raises(openai.BadRequestError, match=r"items\[0\].role"):
        conversations.items.create(name, items=[{"content": "Nobody's."}])
    turn, _ = talk("Two.", input="Second?", conversation={"id": name})
    assert context(turn) == [("Seed.", True), ("First?", True), ("One.", True), ("Second?", False)]
    assert turn.request.conversation_id == name
    listed = conversations.items.list(name, order="asc", limit=2)
    assert [item.content[0].text for item in listed] == ["Seed.", "First?", "One.", "Second?", "Two."]
    conversations.update(name, metadata={"ship": "Tern"})
    assert conversations.retrieve(name).metadata == {"ship": "Tern"}
    assert conversations.delete(name).deleted
    with pytest.raises(openai.NotFoundError):
        client.responses.create(model="m", input="Hi", conversation=name)


def test_a_waiting_response_can_be_cancelled_and_an_answered_one_cannot(desk, background, talk, client):
    result = background(client.responses.create, model="m", input="Hi")
    name = f"resp_{internal(desk.next_turn(30)).id}"
    assert client.responses.retrieve(name).status == "in_progress"
    assert client.responses.cancel(name).status == "cancelled"
    assert (result.exception(30).code, desk.pending) == ("cancelled", ())
    with pytest.raises(openai.BadRequestError, match="answered"):
        client.responses.cancel(talk(input="Hi")[1].id)


def test_the_learners_summary_comes_back(desk, talk):
    _, first = talk("A long answer.", input="Tides?")
    # Not strict: the SDK's type has no room for the user messages that the real API returns.
    compact = desk.client().responses.compact
    turn, compacted = talk("潮 was discussed.", create=compact, previous_response_id=first.id)
    assert (turn.request.purpose, compacted.object) == ("compaction", "response.compaction")
    turn, _ = talk(input=[item.to_dict(warnings=False) for item in compacted.output])
    assert [item.text for item in turn.request.items] == ["Tides?", "潮 was discussed."]


@pytest.mark.parametrize("stream", [False, True])
def test_every_kind_of_tool_can_be_called(talk, client, stream):
    def create(**request):
        if not stream:
            return client.responses.create(**request)
        with client.responses.stream(**request) as events:
            return events.get_final_response()

    def namespace(name, *tools):
        return {"type": "namespace", "name": name, "tools": [{"type": "function", "name": tool} for tool in tools]}

    tools = [namespace("dock", "moor", "look"), {"type": "custom", "name": "patch"}, {"type": "web_search"}]
    tools.append({"type": "tool_search", "execution": "client"})
    items = [
        {"type": "additional_tools", "role": "developer", "tools": [namespace("deck", "look")]},
        {"type": "tool_search_output", "call_id": "c", "tools": [namespace("hold", "stow")]},
    ]
    names = ("dock.moor", "moor", "deck.look", "look", "stow", "patch", "tool_search")
    _, response = talk("", map(ToolCall, names), create, input=items, tools=tools)
    assert [(item.namespace, item.name) for item in response.output[:5]] == [
        ("dock", "moor"),
        ("dock", "moor"),
        ("deck", "look"),
        (None, "look"),
        ("hold", "stow"),
    ]
    assert [item.type for item in response.output[5:]] == ["custom_tool_call", "tool_search_call"]
    turn, _ = talk(input="Go on.", previous_response_id=response.id)
    assert [tool.name for tool in turn.request.tools] == ["deck.look", "hold.stow"]
    assert [item.name for item in turn.request.items if item.kind == "call"][:2] == ["dock.moor"] * 2


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"background": True}, "'background' is not supported"),
        ({"prompt": {"id": "p"}}, "'prompt' is not supported"),
        ({"context_management": [{"type": "compaction"}]}, "/responses/compact"),
        ({"conversation": "c", "previous_response_id": "r"}, "together"),
        ({"input": None}, "'input' is required"),
        ({"tool_choice": {"type": "web_search"}}, "'tool_choice' must"),
        ({"input": [{"type": "compaction", "encrypted_content": "bethemodel.2.AAAA"}]}, "newer"),
        ({"input": [{"type": "compaction", "encrypted_content": "bethemodel.1.A"}]}, "damaged"),
    ],
)
def test_what_is_unsupported_gets_a_400_that_says_so(desk, fields, says):
    response = post(desk, {"model": "m", "input": "Hi", **fields}, "/v1/responses")
    assert response.status_code == 400
    assert says in response.json()["error"]["message"]


def test_a_retry_joins_its_conversation_once(desk, talk, client):
    name = client.conversations.create().id
    data = json.dumps({"model": "human", "input": "Hi", "conversation": name})
    head = f"POST /v1/responses HTTP/1.1\r\nHost: x\r\nx-api-key: {desk.api_key}\r\nContent-Length: {len(data)}"
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as impatient:
        impatient.sendall(f"{head}\r\n\r\n{data}".encode())
        first = desk.next_turn(30)
    until(lambda: first.state == "hung up")
    assert talk(input="Hi", conversation=name)[0] is first
    assert [item.content[0].text for item in client.conversations.items.list(name)] == ["Aye.", "Hi"]


def test_calls_results_and_images_can_be_listed(talk, client):
    tools = [{"type": "custom", "name": "patch"}]
    picture = {"role": "user", "content": [{"type": "input_image", "image_url": "data:image/png;base64,AAAA"}]}
    _, first = talk("", [ToolCall("look"), ToolCall("patch", "+a")], input=[picture], tools=tools)
    results = [{"type": f"{call.type}_output", "call_id": call.call_id, "output": "Done."} for call in first.output]
    _, second = talk(input=results, previous_response_id=first.id)
    assert [item.type for item in client.responses.input_items.list(second.id, order="asc")] == [
        "message",
        *(call.type for call in first.output),
        *(result["type"] for result in results),
    ]
