"""What each turn of a run costs, and the running total."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bethemodel.core.billing import EXAMPLE_PRICES, CacheUse, Prices
from bethemodel.core.reply import Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn, Turn, internal
from bethemodel.tokens.cache import simulate
from bethemodel.tokens.count import count_reply


@dataclass(frozen=True, slots=True)
class Charge:
    usage: Usage  # all zero for a turn that failed
    cache: CacheUse
    cost: float
    total: float  # this cost and all before it


def charges(sent: Iterable[Turn | Request], prices: Prices | None = None) -> list[Charge]:
    """One charge for each, from a cache that starts empty. A bare request has no reply, so only its input is priced."""
    sent, prices = list(sent), prices or EXAMPLE_PRICES
    if not isinstance(prices, Prices):
        raise TypeError(f"prices must be a Prices, not a {type(prices).__name__}. read_prices(path) reads a card.")
    if strays := [source for source in sent if not isinstance(source, (Turn, Request))]:
        raise TypeError(f"A bill is made from turns, such as desk.history, but one is a {type(strays[0]).__name__}.")
    sources = [internal(source) if isinstance(source, Turn) else source for source in sent]
    return list(_priced(sources, simulate(sources, prices.cache), prices))


def as_reported(turns: Sequence[InternalTurn], prices: Prices) -> list[Charge]:
    """The same from the desk's own cache, which other conversations share. A turn that it never saw is simulated."""
    uses = [turn.cache for turn in turns if turn.cache]
    if len(uses) < len(turns):
        uses = [turn.cache or use for turn, use in zip(turns, simulate(turns, prices.cache), strict=True)]
    return list(_priced(turns, uses, prices))


def _priced(sent: Sequence[InternalTurn | Request], uses: Sequence[CacheUse], prices: Prices) -> Iterator[Charge]:
    total = 0.0
    for source, use in zip(sent, uses, strict=True):
        if isinstance(source, InternalTurn) and source.state == "failed":
            use = replace(use, read=0, written=0, uncached=0)
        usage = use.usage(_output(source) if isinstance(source, InternalTurn) else 0)
        total += (cost := prices.cost(usage))
        yield Charge(usage, use, cost, total)


def _output(turn: InternalTurn) -> int:
    choices = (turn.request.body.get("n") or 1) if turn.request.wire == "chat" else 1
    return count_reply(turn.outcome) * choices if isinstance(turn.outcome, Reply) else 0
