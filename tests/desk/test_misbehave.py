"""What the Misbehave and Bill panels do that is the same on every wire."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.core.inbox import Inbox
from bethemodel.tokens.count import count_text
from tests.support import HELLO, act, new_turn, post
from tests.tokens.test_cache import LONG, said
from tests.wire import sdks


def test_a_client_retries_a_429_by_itself(desk, background):
    with desk.client(max_retries=1) as client:
        result = background(client.chat.completions.create, model="m", messages=HELLO)
        desk.next_turn(30).fail(429, retry_after=0.01)
        desk.next_turn(30).reply("ok")
        assert result.result(30).choices[0].message.content == "ok"


@pytest.mark.parametrize(
    ("typed", "window"), [("8,000", 8000), (" \uff18\uff10 ", 80), ("", None), ("8.000", 5), ("-1", 5), ("0", 5)]
)
def test_the_window_as_people_type_it(desk, typed, window):
    desk.inbox.context_window = 5
    answer = act(desk, "misbehave.window", fields={"window": typed})
    assert desk.inbox.context_window == window and ("error" in answer) is (window == 5)


def test_counting_ignores_the_window_and_warming_fills_the_cache(desk):
    request = {"model": "m", "system": LONG, "messages": HELLO}
    with sdks.anthropic_client(desk) as client:
        first, second = (
            client.messages.create(**request, max_tokens=0, cache_control={"type": "ephemeral"}) for _ in "12"
        )
        desk.inbox.context_window = 5
        assert client.messages.count_tokens(**request).input_tokens > 1024
    assert second.usage.cache_read_input_tokens == first.usage.cache_creation_input_tokens > 1024


def test_the_bill_shows_what_usage_reported_for_one_conversation(desk, background):
    marked = [{"type": "text", "text": LONG, "prompt_cache_breakpoint": {"mode": "explicit"}}]
    for text in ("one", "two"):
        result = background(post, desk, said(text, system=marked).body)
        desk.next_turn(30).reply("ok")
        read = result.result(30).json()["usage"]["prompt_tokens_details"]["cached_tokens"]
    html = act(desk, "fragment", view={"view": "bill.panel", "turn": 2})["result"]
    assert read > 1024 and f"<td>{read:,}</td>" in html and "for 1 turn." in html and "broke" not in html


@given(st.text("ab 海🌊🧑", max_size=30), st.integers(0, 20))
def test_a_cut_keeps_whole_characters_from_the_start(text, limit):
    turn = new_turn(said("a"))
    turn.public.reply(text, max_tokens=limit)
    assert text.startswith(turn.outcome.text)
    assert (turn.outcome.stop == "length") is (count_text(text) > limit) is (turn.outcome.text != text)


def test_bad_numbers_leave_the_turn_open_and_progress_is_never_cut():
    turn = new_turn(said("a"))
    with pytest.raises(ValueError, match="retry delay"):
        turn.public.fail(429, retry_after=float("nan"))
    with pytest.raises(ValueError, match="max_tokens"):
        turn.public.reply("a", max_tokens=-1)
    turn.public.say("one two three")
    turn.public.reply(" four", max_tokens=1)
    assert (turn.outcome.text, turn.outcome.stop) == ("one two three", "length")


def test_a_request_for_another_purpose_is_not_a_retry():
    inbox, request = Inbox(), said("a")
    first = inbox.admit(new_turn(request))
    first.hang_up()
    assert inbox.admit(new_turn(replace(request, purpose="compaction"))) is not first
    assert inbox.admit(new_turn(request)) is first
