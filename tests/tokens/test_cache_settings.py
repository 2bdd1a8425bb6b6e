"""A setting that a provider writes into the prompt loses the cache from its place on, and the bill names it."""

import pytest

from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import internal
from bethemodel.tokens.cache import simulate
from bethemodel.tokens.prices import OLDER_PRICES
from bethemodel.wire import chat
from tests.support import PATHS, hello, post
from tests.tokens.test_cache import LONG, MARK

TEXT = {"type": "text", "text": LONG, **MARK}
BODY = hello("messages", [TEXT]) | {
    "system": [TEXT],
    "tools": [{"name": "look", "description": LONG, "input_schema": {"type": "object"}, **MARK}],
}
IMAGE = {"type": "image", "source": {"type": "url", "url": "https://x.test/a.png"}}
DOCUMENT = {"type": "document", "source": {"type": "text", "data": "Tides."}, "citations": {"enabled": True}}


def cache_uses(desk, wire, *bodies):
    with standing_in(desk, lambda turn: turn.reply("Yes.")):
        for body in bodies:
            post(desk, body, PATHS[wire]).raise_for_status()
    return [internal(turn).cache for turn in desk.history]


@pytest.mark.parametrize(
    ("wire", "name", "change"),
    [
        ("chat", "parallel_tool_calls", {"parallel_tool_calls": False}),
        ("chat", "reasoning_effort", {"reasoning_effort": "low"}),
        ("chat", "verbosity", {"verbosity": "low"}),
        ("responses", "parallel_tool_calls", {"parallel_tool_calls": False}),
        ("responses", "reasoning.effort", {"reasoning": {"effort": "low"}}),
        ("responses", "text.verbosity", {"text": {"verbosity": "low"}}),
    ],
)
def test_on_openais_wires_it_loses_everything_until_it_is_changed_back(desk, wire, name, change):
    body = hello(wire, LONG)
    first, changed, back = cache_uses(desk, wire, body, body | change, body | {"temperature": 0})
    assert (changed.read, back.read, back.note) == (0, first.written, "")
    assert name in changed.note


@pytest.mark.parametrize(
    ("name", "change", "kept_parts"),
    [
        ("speed", {"speed": "fast"}, ["tools"]),
        ("citations.enabled", hello("messages", [TEXT, DOCUMENT]), ["tools"]),
        ("tool_choice.type", {"tool_choice": {"type": "any"}}, ["tools", "instructions"]),
        ("thinking.type", {"thinking": {"type": "adaptive"}}, ["tools", "instructions"]),
        ("output_config.effort", {"output_config": {"effort": "low"}}, ["tools", "instructions"]),
        ("image", hello("messages", [TEXT, IMAGE]), ["tools", "instructions"]),
    ],
)
def test_on_messages_the_parts_before_it_are_kept(desk, name, change, kept_parts):
    _first, changed = cache_uses(desk, "messages", BODY, BODY | change)
    assert changed.read == sum(desk.history[-1].tokens.by_part()[part] for part in kept_parts)
    assert name in changed.note


def test_a_default_that_is_spelt_out_changes_nothing(desk):
    first, second = cache_uses(desk, "messages", BODY, BODY | {"tool_choice": {"type": "auto"}, "speed": "standard"})
    assert second.read == first.written


def test_a_setting_is_not_blamed_for_a_different_text():
    bodies = [hello("chat", LONG), hello("chat", f"Now: {LONG}") | {"verbosity": "low"}]
    assert "verbosity" not in simulate(map(chat.parse, bodies))[1].note


def test_the_older_card_takes_no_notice_of_settings():
    bodies = [hello("chat", LONG), hello("chat", LONG) | {"verbosity": "low"}]
    assert simulate(map(chat.parse, bodies), OLDER_PRICES.cache)[1].read > 0


def test_a_prefix_is_still_read_after_many_requests_with_another_setting():
    body = hello("chat", LONG)
    first, *_others, last = simulate(map(chat.parse, [body, *[body | {"verbosity": "low"}] * 40, body]))
    assert last.read == first.written
