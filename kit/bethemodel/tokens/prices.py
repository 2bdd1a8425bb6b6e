"""Price cards, read from TOML. docs/bill.md describes the file."""

import dataclasses
import os
import re
import tomllib
from collections.abc import Collection
from typing import Any

from bethemodel._system.text_files import read_text
from bethemodel.core.billing import EXAMPLE_PRICES, RATES, CacheRules, Prices

__all__ = ["EXAMPLE_PRICES", "Prices", "read_prices"]

FORMAT = 1
_RULES = [field.name for field in dataclasses.fields(CacheRules)]
_EXAMPLE = "Lines look like input = 2.50 and date = 2026-12-25, with no currency sign, and text in straight quotes."


def read_prices(path: str | os.PathLike[str]) -> Prices:
    """The card in a file. A wrong one raises ValueError, which names the line or the key."""
    text = read_text(path)
    try:
        return parse_prices(text)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def parse_prices(text: str) -> Prices:
    try:
        card = tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"This is not valid TOML: {error}. {_culprit(text, str(error))}{_EXAMPLE}") from None
    except RecursionError:
        raise ValueError(f"This is nested too deeply to be a price card. {_EXAMPLE}") from None
    version = card.pop("format", None)
    if type(version) is int and version > FORMAT:
        raise ValueError(f"This card has format {version}, and only format {FORMAT} is known. Upgrade bethemodel.")
    if type(version) is not int or version != FORMAT:
        raise ValueError(f"A price card starts with the line format = {FORMAT}. Numbers have no quotes.")
    if not isinstance(rules := card.pop("cache", {}), dict):
        raise ValueError("cache must be a table: a line [cache], with its keys below it.")
    _only(card, ("name", "date", *RATES), "")
    _only(rules, _RULES, " under [cache]")
    if missing := [key for key in ("date", *RATES) if key not in card]:
        raise ValueError(f"The card needs a line for {', '.join(missing)}. {_EXAMPLE}")
    return Prices(**card, cache=CacheRules(**rules))


def write_prices(prices: Prices) -> str:
    """The text of a file that `parse_prices` reads back as the same card."""
    name = "".join(f"\\u{ord(c):04x}" if c < " " or c in '"\\\x7f' else c for c in prices.name)
    lines = [f"format = {FORMAT}", f'name = "{name}"', f"date = {prices.date}", "# Dollars per million tokens"]
    lines += [f"{rate} = {getattr(prices, rate)}" for rate in RATES]
    lines += ["", "[cache]", *(f"{rule} = {getattr(prices.cache, rule)}" for rule in _RULES)]
    return "\n".join(lines) + "\n"


def _culprit(text: str, error: str) -> str:
    """The line that the error names, so that what cannot be seen in an editor can be seen here."""
    found = re.search(r"at line (\d+)", error)
    line = (text + "\n").split("\n")[int(found[1]) - 1] if found else ""
    remark = ", with a no-break space where an ordinary one belongs" if "\xa0" in line else ""
    return f"That line is {line[:80]!r}{remark}. " if line else ""


def _only(table: dict[str, Any], known: Collection[str], where: str) -> None:
    if (unknown := next((key for key in table if key not in known), None)) is not None:
        raise ValueError(f"The key {unknown!r} is not known{where}. The keys there are {', '.join(known)}.")
