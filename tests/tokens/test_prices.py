"""Price cards, and the bill that is drawn under one."""

import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.core.reply import Usage
from bethemodel.see.views.bill import bill
from bethemodel.tokens.charges import charges
from bethemodel.tokens.prices import EXAMPLE_PRICES, OLDER_PRICES, Prices, parse_prices, read_prices, write_prices
from tests.support import new_turn
from tests.tokens.test_cache import LONG, said

CARD = "format = 1\ndate = 2026-01-31\ninput = 2\ncache_read = 0.2\ncache_write = 2.50\noutput = 12\n"
PRICES = Prices(date=datetime.date(2026, 1, 31), input=2, cache_read=0.2, cache_write=2.5, output=12)


def test_the_arithmetic():
    assert f"{PRICES.cost(Usage(3 + 43_377, 15, cache_written=43_377)):.4f}" == "0.1086"
    assert PRICES.cost(Usage(1_000_000, 0, cache_read=1_000_000)) == pytest.approx(0.2)


def test_the_same_from_a_turn():
    turn = new_turn(said(system="a" + " a" * 43_372))
    turn.public.reply("a" + " a" * 14)
    assert "Turn 1: 0 read, 43,377 written, 3 uncached, 15 output: $0.1086." in bill([turn.public], PRICES).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_card_as_editors_save_it(tmp_path, encoding, newline):
    (path := tmp_path / "card.toml").write_bytes(CARD.replace("\n", newline).encode(encoding))
    assert read_prices(path) == PRICES


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 3", "format 3.*Upgrade"),
        ("format = 1", "", "format must be the number 2"),
        ("format = 1", "format = true", "format must be the number"),
        ("= 12", '= 12\n[cache]\nmatch = "anywhere"', "cache.match is not a known key"),
        ("2.50", "$2.50", "line 5, column 15"),
        ("2.50", "2,50", "line 5, column 16"),
        (" 2.50", "\xa02.50", "line 5, column 14"),
        ("2.50", '"2.50"', "cache_write must be"),
        ("2.50", "-1", "cache_write must be"),
        ("2.50", "nan", "cache_write must be"),
        ("2.50", "true", "cache_write must be"),
        ("2026-01-31", "2026-01-31T10:00:00", "date must be"),
        ("= 12", "= 12\ncache = 5", "cache must hold keys"),
        ("output", "outptu", "outptu is not a known key"),
        ("output = 12", "", "output is missing"),
        ("2026-01-31", '"01/02/2026"', "date must be"),
        ("= 12", "= 12\n[cache]\nstep = 0", "cache.step must be"),
        ("output", "[cache]\noutput", r"cache\.output is not a known key"),
    ],
)
def test_a_wrong_card_names_the_cause(tmp_path, old, new, cause):
    (path := tmp_path / "card.toml").write_text(CARD.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=rf"card\.toml.*{cause}"):
        read_prices(path)


@given(st.text(), st.floats(0, 1e6))
def test_a_written_card_reads_back(name, rate):
    prices = replace(EXAMPLE_PRICES, name=name, output=rate)
    assert parse_prices(write_prices(prices)) == prices


@pytest.mark.parametrize("prices", [PRICES, OLDER_PRICES])
def test_a_card_keeps_its_rules_when_it_is_written_in_format_2(prices):
    text = write_prices(prices)
    assert text.startswith("format = 2\n") and parse_prices(text) == prices


def test_format_2_has_the_default_rules_unless_it_names_others():
    card = CARD.replace("format = 1", "format = 2")
    assert parse_prices(card).cache == EXAMPLE_PRICES.cache != parse_prices(CARD).cache
    assert parse_prices(card + '[cache]\nmatch = "anywhere"\nstep = 128').cache == OLDER_PRICES.cache
    with pytest.raises(ValueError, match=r"cache\.match must be 'breakpoints' or 'anywhere'"):
        parse_prices(card + '[cache]\nmatch = "messages"')
    with pytest.raises(ValueError, match=r"cache\.lookback_unit must be 'positions' or 'blocks'"):
        replace(EXAMPLE_PRICES.cache, lookback_unit="turns")


def test_a_card_that_was_read_is_written_as_it_was():
    text = write_prices(EXAMPLE_PRICES)
    assert "input = 2\n" in text
    assert write_prices(parse_prices(text)) == text


@pytest.mark.parametrize(
    ("key", "value"), [("input", -1), ("output", "12"), ("date", "2026-01-31"), ("name", 5), ("cache", {})]
)
def test_the_constructor_names_a_wrong_value(key, value):
    with pytest.raises(ValueError, match=f"^{key} must be"):
        replace(PRICES, **{key: value})


def test_a_failed_turn_is_free_and_its_retry_pays_to_write():
    failed, retry = (new_turn(said("a")) for _ in range(2))
    failed.public.fail(429)
    retry.public.reply("b")
    first, second, third = charges([failed.public, retry.public, said("a", "b", "c")])
    assert (first.cost, second.cache.read) == (0, 0) and third.cache.read == second.cache.written > 0
    assert third.total == pytest.approx(second.cost + third.cost)


def test_the_view_is_the_same_each_time_and_keeps_text_as_text():
    def view():
        turns = [new_turn(said("a", system=f"<b>{number}</b>{LONG}")).public for number in range(50)]
        return bill(turns, replace(PRICES, name="<script>"))

    drawn = view()
    assert drawn == view() and "&lt;b&gt;" in drawn.html and "<script>" not in drawn._repr_html_()
    assert "10 more turns" in drawn.html and "broke at messages[0], character 3" in drawn.text
    assert bill([]).text.startswith("$0.0000")
    with pytest.raises(TypeError, match="one is a dict"):
        bill([{"model": "m"}])
