"""A reply that is still being written, exactly as it was typed."""

from dataclasses import dataclass, field

from bethemodel.core.json_text import Json, compact_json, parse_json, pretty_json
from bethemodel.core.reply import ToolCall
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.desk import form


class UserError(Exception):
    """Something that the learner asked for cannot be done. The message is shown to them."""


@dataclass
class Card:
    """One tool call, or the structured output: a form's `values`, or `raw` text in place of the form."""

    name: str = ""
    raw: str | None = None
    values: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: Json) -> "Card":
        raw = data.get("raw")
        values = {key: str(value) for key, value in data.get("values", {}).items()}
        return cls(str(data.get("name", "")), None if raw is None else str(raw), values)

    def text(self, schema: object) -> str:
        return compact_json(form.build(schema, self.values).read()) if self.raw is None else self.raw

    def to_raw(self, schema: object) -> None:
        if self.raw is None:
            self.raw, self.values = pretty_json(form.build(schema, self.values).read()), {}

    def to_form(self, schema: object) -> None:
        if self.raw is None:
            return
        try:
            value = parse_json(self.raw.strip() or "{}")
        except ValueError as error:
            raise UserError(f"The form cannot show this, because it is not valid JSON: {error}.") from None
        values = form.fill(schema, value)
        if form.build(schema, values).read() != value:
            raise UserError("The form has no place for some of this JSON, so it stays as you typed it.")
        self.raw, self.values = None, values


@dataclass
class Draft:
    text: str = ""
    calls: list[Card] = field(default_factory=list)
    output: Card = field(default_factory=Card)

    @classmethod
    def from_json(cls, data: Json) -> "Draft":
        calls = [Card.from_json(call) for call in data.get("calls", [])]
        return cls(str(data.get("text", "")), calls, Card.from_json(data.get("output") or {}))

    def add_call(self, request: Request, name: str) -> None:
        tool = request.tool(name)
        self.calls.append(Card(name, "{}" if tool is None else "" if tool.kind == "custom" else None))

    def reply_text(self, request: Request) -> str:
        filled = request.output_schema is not None and (self.output.raw or any(self.output.values.values()))
        return self.text + (self.output.text(request.output_schema) if filled else "")

    def tool_calls(self, request: Request) -> list[ToolCall]:
        return [ToolCall(card.name, card.text(schema_of(request, card))) for card in self.calls]


def schema_of(request: Request, card: Card) -> object:
    tool = request.tool(card.name)
    return tool.schema if tool else None


def after_progress(turn: InternalTurn, text: str) -> str:
    """A client joins streamed pieces with nothing between them, but a person who typed two meant two lines."""
    touching = turn.progress and text and not turn.progress[-1][-1].isspace() and not text[0].isspace()
    return f"\n{text}" if touching else text
