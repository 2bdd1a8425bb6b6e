"""Two turns, or a turn and another model's reply, side by side."""

from dataclasses import dataclass

from bethemodel import see
from bethemodel.core.json_text import compact_json
from bethemodel.core.reply import Failure, Reply, ToolCall
from bethemodel.core.request import PARTS
from bethemodel.core.turn import InternalTurn, Turn, internal
from bethemodel.experiment.resources import STATIC, TEMPLATES
from bethemodel.render.assets import REQUEST_CSS
from bethemodel.render.view import View
from bethemodel.tokens.count import count_reply

_STYLES = (REQUEST_CSS, STATIC / "experiment.css")
_STOPS = {"end": "", "length": "Cut off at the token limit.", "refusal": "A refusal."}


@dataclass(frozen=True)
class Side:
    """One column of a comparison. `note` says how the reply ended, or why there is none."""

    title: str
    reply: Reply | None
    note: str

    @classmethod
    def of(cls, title: str, outcome: Reply | Failure | None, absent: str = "") -> "Side":
        if isinstance(outcome, Reply):
            return cls(title, outcome, _STOPS.get(outcome.stop, ""))
        return cls(title, None, _failed(outcome) if outcome else absent)

    @property
    def tokens(self) -> int:
        return count_reply(self.reply) if self.reply else 0

    def __str__(self) -> str:
        reply = self.reply or Reply()
        calls = (f"{call.name}({call.arguments})" for call in reply.calls)
        return "\n".join(filter(None, [f"{self.title}:", reply.text, *calls, self.note]))


class Opinion:
    """Another model's reply to a turn. As a cell's result, it is shown beside the turn's own."""

    def __init__(self, turn: InternalTurn, model: str, reply: Reply) -> None:
        self.text = reply.text
        self.calls = [ToolCall(call.name, call.arguments) for call in reply.calls]
        self._turn, self._theirs = turn, Side.of(model, reply)

    def __repr__(self) -> str:
        return self._view().text

    def _repr_html_(self) -> str:
        return self._view().standalone_html()

    def _view(self) -> View:
        return side_by_side(side_of(self._turn, "You"), self._theirs)


def compare(a: Turn, b: Turn) -> View:
    """How request `b` differs from request `a`, their token counts, and both replies side by side."""
    if not isinstance(a, Turn) or not isinstance(b, Turn):
        raise TypeError("compare takes two turns, such as desk.history[0] and a rewind of it.")
    before, after = a.tokens.by_part(), b.tokens.by_part()
    rows = [(label, before[part], after[part]) for part, label in PARTS.items() if before[part] or after[part]]
    rows.append(("Total", a.tokens.total, b.tokens.total))
    changes, settings = see.changes(b, a), _settings(a, b)
    replies = side_by_side(side_of(internal(a), f"Turn {a.number}"), side_of(internal(b), f"Turn {b.number}"))
    html = TEMPLATES.macro("comparison.html", "turns", a, b, rows, settings, changes.html, replies.html)
    counts = [f"{label}: {old:,} -> {new:,} tokens" for label, old, new in rows]
    named = [f"{key}: {old} -> {new}" for key, old, new in settings]
    text = "\n\n".join(["\n".join([changes.text, *named]), "\n".join(counts), replies.text])
    return View(html, text, tuple(dict.fromkeys((*changes.styles, *_STYLES))))


def side_of(turn: InternalTurn, title: str) -> Side:
    return Side.of(title, turn.outcome, "The client hung up." if turn.state == "hung up" else "Not answered yet.")


def side_by_side(*sides: Side) -> View:
    return View(TEMPLATES.macro("comparison.html", "replies", sides), "\n\n".join(map(str, sides)), _STYLES)


def _settings(a: Turn, b: Turn) -> list[tuple[str, str, str]]:
    """What differs outside the context, such as the temperature. `see.changes` tells of the model."""
    context = ("model", "messages", "input", "instructions", "system", "tools", "arguments")
    old, new = a.request.body, b.request.body
    keys = [key for key in old | new if key not in context and old.get(key) != new.get(key)]
    return [(key, _shown(old.get(key)), _shown(new.get(key))) for key in keys]


def _shown(value: object) -> str:
    return "not set" if value is None else compact_json(value)


def _failed(failure: Failure) -> str:
    return failure.message if failure.dropped else f"Error {failure.status}: {failure.message}"
