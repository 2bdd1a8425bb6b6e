"""What a client needs to account for a request: its id, and the cache's writes."""

import anthropic
import pytest

from tests.support import HELLO, hello, post
from tests.wire import sdks

LONG = "The tide turns at noon. " * 300


def marked(text, **mark):
    return {"type": "text", "text": text, "cache_control": {"type": "ephemeral", **mark}}


def test_each_sdk_finds_the_id_of_a_request(desk):
    with sdks.anthropic_client(desk) as client:
        ids = [client.messages.create(model="m", max_tokens=0, messages=HELLO)._request_id]
        with pytest.raises(anthropic.BadRequestError) as refusal:
            client.messages.create(model="m", max_tokens=-1, messages=HELLO)
    assert refusal.value.request_id == refusal.value.body["request_id"]
    with sdks.openai_client(desk) as client:
        ids += [refusal.value.request_id, client.responses.input_tokens.count(model="m", input="a")._request_id]
    assert len(set(ids)) == 3 and all(id.startswith("req_") for id in ids)


def test_writes_are_split_by_their_lifetime(desk):
    with sdks.anthropic_client(desk) as client:
        first, second = (
            client.messages.create(
                model="m",
                max_tokens=0,
                system=[marked(LONG, ttl="1h")],
                messages=[{"role": "user", "content": [marked(text)]}],
            ).usage
            for text in ("One.", "Two.")
        )
    assert first.cache_creation.ephemeral_1h_input_tokens == second.cache_read_input_tokens > 1024
    assert second.cache_creation.ephemeral_1h_input_tokens == 0
    for usage in (first, second):
        assert sum(usage.cache_creation.to_dict().values()) == usage.cache_creation_input_tokens
        assert usage.cache_creation.ephemeral_5m_input_tokens == 6


@pytest.mark.parametrize("stream", [False, True])
def test_a_prewarm_fills_the_cache_and_waits_for_nobody(desk, background, stream):
    with sdks.openai_client(desk) as client:
        warm = client.responses.create(model="m", input=LONG, prompt_cache_options={"prewarm": True}, stream=stream)
        warm = list(warm)[-1].response if stream else warm
        assert (warm.status, warm.output, warm.usage.output_tokens, desk.history) == ("completed", [], 0, ())
        result = background(client.responses.create, model="m", input="Go on.", previous_response_id=warm.id)
        desk.next_turn(30).reply("Yes.")
        read = result.result(30).usage.input_tokens_details.cached_tokens
    assert read == warm.usage.input_tokens_details.cache_write_tokens > 1024


def test_a_text_block_has_no_null_citations(desk, background):
    result = background(post, desk, hello("messages"), "/v1/messages")
    desk.next_turn(30).reply("At ten.")
    assert result.result(30).json()["content"] == [{"type": "text", "text": "At ten."}]
