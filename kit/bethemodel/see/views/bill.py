"""The bill: each turn's input by what the prompt cache did with it, and the running cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bethemodel.core.billing import EXAMPLE_PRICES, RATES, CacheBreak, Prices
from bethemodel.core.reply import Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn, Turn, internal
from bethemodel.render.view import View
from bethemodel.see.resources import STATIC, TEMPLATES
from bethemodel.tokens.charges import Charge, charges

_SHOWN = 40  # rows. A longer run shows its start and its end
_NAMES = {"cache_read": "Read", "cache_write": "Written", "input": "Uncached", "output": "Output"}
_STATES = {"failed": "Failed, so not billed.", "waiting": "No reply yet.", "hung up": "The client hung up."}


@dataclass(frozen=True)
class _Row:
    number: int
    charge: Charge
    broke: CacheBreak | None
    note: str


def bill(turns: Iterable[Turn | Request], prices: Prices | None = None) -> View:
    """What these turns would cost by themselves, with a prompt cache that starts empty."""
    turns = list(turns)
    sent = [internal(source) if isinstance(source, Turn) else source for source in turns]
    return draw_bill(sent, charges(turns, prices), prices or EXAMPLE_PRICES, range(1, len(turns) + 1))


def draw_bill(
    sent: Sequence[InternalTurn | Request], priced: Sequence[Charge], prices: Prices, numbers: Iterable[int]
) -> View:
    rows, remark = [], ""
    for index, (number, source, charge) in enumerate(zip(numbers, sent, priced, strict=True)):
        request, state = (source.request, source.state) if isinstance(source, InternalTurn) else (source, "")
        # A first request, or one for a title, is meant to differ from whatever came before it.
        broke = charge.cache.broke if index and request.purpose != "title" else None
        notes = [_STATES.get(state, ""), charge.cache.remark if charge.cache.remark != remark else ""]
        rows.append(_Row(number, charge, broke, " ".join(filter(None, notes))))
        remark = charge.cache.remark
    total = Usage(*(sum(getattr(charge.usage, name) for charge in priced) for name in Usage.__match_args__))
    hidden = max(0, len(rows) - _SHOWN)
    shown = rows[: _SHOWN // 4] + rows[_SHOWN // 4 + hidden :]
    cost, plain = _dollars(prices.cost(total)), _dollars(prices.cost(Usage(total.input, total.output)))
    rates = ", ".join(f"{_NAMES[rate].lower()} {_rate(getattr(prices, rate))}" for rate in RATES)
    card = f"{prices.name} of {prices.date}, per million tokens: {rates}. Counts are estimates; the cache is simulated."
    html = TEMPLATES.render(
        "bill.html",
        rows=shown,
        hidden=hidden,
        gap=_SHOWN // 4,
        total=total,
        cost=cost,
        plain=plain,
        card=card,
        costs=prices.costs(total),
        widest=max((sum(_counts(row.charge.usage).values()) for row in shown), default=0) or 1,
        names=_NAMES,
        counts=_counts,
        dollars=_dollars,
    )
    lines = [f"{cost} in all. With no cache it would be {plain}.", *map(_in_words, shown), card]
    if hidden:
        lines.insert(1 + _SHOWN // 4, f"({hidden:,} more, counted in the total)")
    return View(html, "\n".join(lines), (STATIC / "see-bill.css",))


def _counts(usage: Usage) -> dict[str, int]:
    return dict(zip(_NAMES, (usage.cache_read, usage.cache_written, usage.uncached, usage.output), strict=True))


def _dollars(amount: float) -> str:
    return "<$0.0001" if 0 < amount < 0.00005 else f"${amount:,.4f}"


def _rate(amount: float) -> str:
    return f"${amount:,.2f}" if round(amount, 2) == amount else f"${amount:g}"


def _in_words(row: _Row) -> str:
    counts = ", ".join(f"{count:,} {_NAMES[rate].lower()}" for rate, count in _counts(row.charge.usage).items())
    line = f"Turn {row.number}: {counts}: {_dollars(row.charge.cost)}. {row.note}".rstrip()
    if broke := row.broke:
        line += f"\n  The prefix broke at {broke.place}, character {broke.character:,}: "
        line += f"after {broke.before!r}, {broke.old!r} became {broke.new!r}."
    return line
