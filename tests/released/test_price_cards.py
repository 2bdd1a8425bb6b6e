"""A price card that was written for 0.1.0, in a file or in code, gives the bill that it gave then.

The figures below were given by that release for the requests of `sent`.
"""

import datetime
import re
from pathlib import Path

import pytest

from bethemodel import see
from bethemodel.lessons.stand_in import standing_in
from bethemodel.tokens.prices import Prices, read_prices
from tests.support import PATHS, post

CARD = (Path(__file__).parent / "0.1.0" / "prices.toml").read_text(encoding="utf-8")
HANDBOOK = "The tide comes in twice a day. " * 200
# For each turn, the tokens read and written. Then the total.
WITH_ITS_TABLE = ([(0, 1536), (1536, 0), (0, 1536), (1536, 0), (0, 1605), (0, 1663), (0, 1668)], "$0.0320")
WITH_NO_TABLE = ([(0, 1617), (1605, 12), (0, 1611), (1605, 6), (0, 1605), (1605, 58), (0, 1668)], "$0.0261")


def sent():
    """Yield a wire and a body for each case in which the rules of format 1 are not the default card's."""
    for time in ("09:00", "09:47"):
        system = {"role": "system", "content": f"{HANDBOOK}It is {time}."}
        yield "chat", {"messages": [system, {"role": "user", "content": "Hello."}]}
    for question in ("When?", "Where?"):
        yield "responses", {"instructions": HANDBOOK, "input": question, "prompt_cache_options": {"mode": "explicit"}}
    for count in (0, 10, 11):
        ids = [f"toolu_{count}_{number}" for number in range(count)]
        calls = {"role": "assistant", "content": [{"type": "tool_use", "id": i, "name": "f", "input": {}} for i in ids]}
        results = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": i} for i in ids]}
        messages = [{"role": "user", "content": HANDBOOK}, *([calls, results] if count else [])]
        yield "messages", {"messages": messages, "max_tokens": 9, "cache_control": {"type": "ephemeral"}}


def bill_under(prices, desk):
    """Return the tokens that the desk reports under a card, and the total of `see.bill`."""
    desk.prices = prices
    tokens = []
    with standing_in(desk, lambda turn: turn.reply("Yes.")):
        for wire, body in sent():
            usage = post(desk, {"model": "m", **body}, PATHS[wire]).json()["usage"]
            if wire == "messages":
                tokens.append((usage["cache_read_input_tokens"], usage["cache_creation_input_tokens"]))
            else:
                details = usage.get("prompt_tokens_details") or usage["input_tokens_details"]
                tokens.append((details["cached_tokens"], details["cache_write_tokens"]))
    return tokens, re.findall(r"\$[0-9.]+[0-9]", see.bill(desk.history, prices).text)[0]


@pytest.mark.parametrize(("text", "expected"), [(CARD, WITH_ITS_TABLE), (CARD.partition("[cache]")[0], WITH_NO_TABLE)])
def test_a_file(desk, tmp_path, text, expected):
    (tmp_path / "prices.toml").write_text(text, encoding="utf-8")
    assert bill_under(read_prices(tmp_path / "prices.toml"), desk) == expected


def test_a_card_in_code(desk):
    prices = Prices(date=datetime.date(2026, 11, 3), input=3, cache_read=0.25, cache_write=3.75, output=15.5)
    assert bill_under(prices, desk) == WITH_NO_TABLE
