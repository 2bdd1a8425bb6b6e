"""Wherever a request's tokens are shown in parts, the parts add up to the total."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import see
from bethemodel.core.billing import CacheRules
from bethemodel.core.inbox import Inbox
from bethemodel.core.stand_in import standing_in
from bethemodel.tokens.cache import simulate
from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.count import REPLY_OPENING_TOKENS, count_request
from bethemodel.wire.registry import WIRES
from tests.support import PATHS, act, hello, new_turn, post
from tests.tokens.test_cache import LONG, MARK
from tests.wire import sdks

TEXTS = st.sampled_from(["", " ", "Be brief.", "満潮は何時ですか？", "tide " * 40])
NAMES = st.sampled_from(["look", "read", "book"])
LINK = "https://x.test/a.png"


def objects(optional=None, **fields):
    """A strategy for a dict. A field that is not a strategy always has that value."""

    def drawn(members):
        return {key: it if isinstance(it, st.SearchStrategy) else st.just(it) for key, it in members.items()}

    return st.fixed_dictionaries(drawn(fields), optional=drawn(optional or {}))


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=least + 4)


def bodies(key, items, **optional):
    return objects(optional, model="m", **{key: st.lists(items, min_size=1, max_size=12)})


ROLES = st.sampled_from(["system", "user", "assistant"])
FORMAT = {"name": "answer", "description": "The next tide.", "schema": sdks.SCHEMA}
CHAT = bodies(
    "messages",
    objects(role=ROLES, content=TEXTS | some(objects(type="text", text=TEXTS)), optional={"name": "sam"})
    | objects(role="user", content=[{"type": "image_url", "image_url": {"url": LINK}}])
    | objects(role="assistant", tool_calls=some(objects(id="c", function=objects(name=NAMES, arguments=TEXTS))))
    | objects(role="tool", tool_call_id="c", content=TEXTS),
    tools=some(objects(type="function", function=objects(name=NAMES, description=TEXTS))),
    response_format=objects(type="json_object") | objects(type="json_schema", json_schema=FORMAT),
    verbosity="low",
)
FUNCTIONS = objects(type="function", name=NAMES, description=TEXTS, defer_loading=st.booleans())
TOOLS = some(
    FUNCTIONS
    | objects(type=st.sampled_from(["web_search", "shell"]))
    | objects(type="namespace", name="port", description=TEXTS, tools=some(FUNCTIONS))
)
TEXT_FORMATS = objects(format=st.sampled_from([{"type": "text"}, {"type": "json_schema", **FORMAT}]))
RESPONSES = bodies(
    "input",
    objects(role=ROLES, content=TEXTS)
    | objects(type="function_call", call_id="c", name=NAMES, arguments=TEXTS)
    | objects(type="function_call_output", call_id="c", output=TEXTS)
    | objects(type=st.sampled_from(["tool_search_output", "additional_tools"]), tools=TOOLS)
    | objects(type="configuration_update", text=TEXT_FORMATS)
    | objects(type="reasoning", summary=[]),
    instructions=TEXTS,
    tools=TOOLS,
    text=TEXT_FORMATS,
)
BLOCKS = (
    objects(type="text", text=TEXTS, optional=MARK)
    | objects(type="image", source={"type": "url", "url": LINK})
    | objects(type="tool_use", id="c", name=NAMES, input={})
    | objects(type="tool_result", tool_use_id="c", content=some(objects(type="tool_reference", tool_name=NAMES)))
)
MESSAGES = bodies(
    "messages",
    objects(role=ROLES, content=TEXTS | some(BLOCKS)),
    system=TEXTS,
    tools=some(objects(name=NAMES, description=TEXTS, defer_loading=st.booleans(), optional=MARK)),
    output_config={"format": {"type": "json_schema", "schema": sdks.SCHEMA}},
    **MARK,
)
BODIES = {"chat": CHAT, "responses": RESPONSES, "messages": MESSAGES}
EACH_WIRE = pytest.mark.parametrize("wire", BODIES)


def figures(pattern, html):
    return [int(figure.replace(",", "")) for figure in re.findall(pattern, html)]


def counts_in(html):
    return figures(r'class="btm-tokens"[^>]*>([\d,]+)', html)


def draw_request(data, wire):
    return WIRES[wire].parse_context(data.draw(BODIES[wire]))


@EACH_WIRE
def test_the_folds_add_up_to_the_token_bar(desk, wire):
    def fragment(**view):
        return act(desk, "fragment", view={"turn": desk.history[-1].number, **view})["result"]

    @given(BODIES[wire])
    def check(body):
        response = post(desk, body | {"max_tokens": 9}, PATHS[wire])
        if response.status_code == 400:  # such as a request whose only item is an empty list of tools
            return
        turn = desk.history[-1]
        pane = act(desk, "pane", turn=turn.number)["result"]["html"].partition('data-live="outcome"')[0]
        assert sum(counts_in(pane)) == turn.tokens.total
        assert sum(figures(r'<span data-part="\w+">[^<]*<b>([\d,]+)', pane)) == turn.tokens.total
        usage = response.json()["usage"]
        assert sum(count for key, count in usage.items() if re.search("input_tokens$|^prompt_tokens$", key)) == (
            turn.tokens.total
        )
        if turn.request.tools:
            assert sum(counts_in(fragment(view="tools"))) == turn.tokens.tools

    with standing_in(desk, lambda turn: turn.reply("{}")):
        check()


@EACH_WIRE
@given(data=st.data())
def test_what_changed_adds_up_to_the_request(wire, data):
    before, turn = (Inbox().admit(new_turn(draw_request(data, wire))).public for _ in range(2))
    html = see.changes(turn, before).html
    sent = '(?:resent|new|edited|summary)"'
    (framing,) = figures(r'<span data-change="framing">[^<]*<b>([\d,]+)', html)
    in_legend = figures(rf"<span data-change=\"{sent}>[^<]*<b>([\d,]+)", html)
    in_rows = figures(rf'(?s)class="see-change" data-change="{sent}.*?class="see-number">([\d,]+)', html)
    assert sum(in_legend) == sum(in_rows) == turn.tokens.total - framing
    empty_items = [count for item, count in zip(turn.request.items, turn.tokens.by_item, strict=True) if not item.text]
    round_the_tools = turn.tokens.tools - sum(turn.tokens.by_tool)
    assert 0 <= framing - REPLY_OPENING_TOKENS - round_the_tools <= sum(empty_items)


@EACH_WIRE
@given(data=st.data())
def test_the_caches_blocks_and_its_three_figures_add_up_to_the_request(wire, data):
    first, second = (draw_request(data, wire) for _ in range(2))
    requests = [first, second, first]
    rules = CacheRules(minimum=0, step=1, match="breakpoints", lookback_unit="positions")
    for request, use in zip(requests, simulate(requests, rules), strict=True):
        tokens = count_request(request)
        assert sum(Prompt(request).block_tokens(tokens)) + REPLY_OPENING_TOKENS == tokens.total
        assert min(use.read, use.written, use.uncached) >= 0
        assert use.read + use.written + use.uncached == tokens.total


@EACH_WIRE
def test_the_three_wires_give_one_count_and_explain_the_smaller_one(desk, wire):
    with standing_in(desk, lambda turn: turn.reply("Yes.")):
        post(desk, hello(wire, LONG) | MARK, PATHS[wire]).raise_for_status()
    (turn,) = desk.history
    text = see.wires(turn).text
    assert figures(r'"(?:input|prompt)_tokens": (\d+)', text) == [turn.tokens.total] * 3
    assert f"input_tokens is {REPLY_OPENING_TOKENS}, beside 0 read and {turn.tokens.total - 3:,} written" in text
