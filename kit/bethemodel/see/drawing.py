"""What the views share: checking what they are given, keeping it short, and drawing it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from bethemodel.core.json_text import parse_json, pretty_json, replace_surrogates
from bethemodel.core.request import Item, ToolDefinition
from bethemodel.core.turn import InternalTurn, Turn, internal, internal_turns
from bethemodel.render.view import View
from bethemodel.see.resources import STATIC, TEMPLATES

T = TypeVar("T")


def draw(name: str, lines: Iterable[str], **context: Any) -> View:
    """Each view has a template and a style sheet of its own, so a cell's output carries only what it uses."""
    html = TEMPLATES.render(f"{name}.html", **context)
    return View(
        f'<div class="btm-see">{html}</div>',
        "\n".join(filter(None, lines)),
        (STATIC / "see.css", STATIC / f"see-{name}.css"),
    )


def one_turn(turn: Turn) -> InternalTurn:
    return internal(turn)


def many_turns(turns: Iterable[Turn] | Turn) -> list[InternalTurn]:
    return internal_turns([turns] if isinstance(turns, Turn) else turns)


def some_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return replace_surrogates(text)


def ends(values: Sequence[T], first: int, last: int) -> tuple[list[T], int, list[T]]:
    """The start of a long sequence, how many are left out, and its end."""
    left_out = len(values) - first - last
    return (list(values[:first]), left_out, list(values[-last:])) if left_out > 0 else (list(values), 0, [])


def shortened(text: str, length: int) -> str:
    """Long text loses its middle, and says so."""
    half = length // 2
    left_out = len(text) - 2 * half
    return text if left_out < 40 else f"{text[:half]} […{left_out:,} characters left out…] {text[-half:]}"


def gist(text: str, length: int = 80) -> str:
    words = " ".join(text[: length * 8].split())
    return words if len(words) <= length else words[:length] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def label(item: Item) -> str:
    if item.kind == "call":
        return f"call to {gist(item.name, 40)}"
    return "tool result" if item.kind == "result" else gist(item.role, 30)


def words_of(item: Item) -> str:
    """An item's text, with a call's arguments spelt one way: agents rewrite their spacing, order and escapes."""
    if item.kind != "call":
        return item.text
    try:
        return json.dumps(parse_json(item.text.strip() or "{}"), ensure_ascii=False, sort_keys=True)
    except ValueError:
        return item.text


def definition(tool: ToolDefinition) -> str:
    schema = json.loads(json.dumps(tool.schema, sort_keys=True))
    return tool.description if schema is None else f"{tool.description}\n{pretty_json(schema)}"
