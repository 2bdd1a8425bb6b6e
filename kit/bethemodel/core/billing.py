"""What a bill is made of: a price card, and what the prompt cache did with a request."""

import datetime
import math
from dataclasses import dataclass, field

from bethemodel.core.reply import Usage

RATES = ("input", "cache_read", "cache_write", "output")


@dataclass(frozen=True, slots=True, kw_only=True)
class CacheRules:
    minimum: int = 1024  # tokens. A shorter prefix is neither written nor read
    step: int = 1  # on the OpenAI wires, a prefix is rounded down to a multiple of this
    lookback: int = 20  # on Messages, how many blocks before a cache_control mark are searched

    def __post_init__(self) -> None:
        for name, least in (("minimum", 0), ("step", 1), ("lookback", 0)):
            if type(value := getattr(self, name)) is not int or value < least:
                raise ValueError(f"cache.{name} must be a whole number, {least} or more, not {value!r}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Prices:
    """Dollars for a million tokens. Prices change, so a card says when it was true."""

    date: datetime.date
    input: float
    cache_read: float
    cache_write: float
    output: float
    name: str = "Your prices"
    cache: CacheRules = field(default_factory=CacheRules)

    def __post_init__(self) -> None:
        for name in RATES:
            if type(rate := getattr(self, name)) not in (int, float) or not 0 <= rate < 10**9:
                raise ValueError(f"{name} must be dollars per million tokens, as a number such as 2.50, not {rate!r}.")
        if type(self.date) is not datetime.date:
            wanted = "such as 2026-12-25 in a file, or a datetime.date in Python"
            raise ValueError(f"date must be a day with no quotes and no time, {wanted}, not {str(self.date)!r}.")
        if not isinstance(self.name, str):
            raise ValueError(f"name must be text in quotes, not {self.name!r}.")
        if not isinstance(self.cache, CacheRules):
            raise ValueError(f"cache must be a CacheRules, not {self.cache!r}.")

    def costs(self, usage: Usage) -> dict[str, float]:
        """The dollars spent at each rate."""
        counts = (usage.uncached, usage.cache_read, usage.cache_written, usage.output)
        return {rate: count * getattr(self, rate) / 1e6 for rate, count in zip(RATES, counts, strict=True)}

    def cost(self, usage: Usage) -> float:
        return math.fsum(self.costs(usage).values())


EXAMPLE_PRICES = Prices(
    name="Example prices", date=datetime.date(2026, 12, 25), input=2, cache_read=0.2, cache_write=2.5, output=12
)


@dataclass(frozen=True, slots=True)
class CacheBreak:
    """Where a request stops matching the earlier one that it is most like."""

    place: str  # on the wire, such as messages[0] or tools[3]
    character: int  # how many characters of that item's text still match
    before: str  # the last few of them
    old: str  # what came next in the earlier request
    new: str  # and what comes next in this one


@dataclass(frozen=True, slots=True)
class CacheUse:
    """How a request's input tokens divide. The three add up to its total."""

    read: int
    written: int
    uncached: int
    broke: CacheBreak | None = None
    remark: str = ""  # why the cache did less than it might have, when a break is not the reason

    def usage(self, output: int = 0) -> Usage:
        return Usage(self.read + self.written + self.uncached, output, self.read, self.written)
