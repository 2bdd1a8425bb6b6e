"""One turn, as each of the three wires spells it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bethemodel.core.json_text import Json, compact_json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn, Turn, internal
from bethemodel.render.view import View
from bethemodel.see.drawing import counted, draw, one_turn
from bethemodel.tokens.count import count_reply
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire import chat, messages, responses
from bethemodel.wire.base import Wire
from bethemodel.wire.overflow import context_too_long
from bethemodel.wire.translate import as_body, flat_name

MAX_ITEMS, MAX_TOOLS, MAX_STRING, MAX_LINES, WIDTH = 5, 1, 90, 90, 30

_WIRES: dict[str, tuple[Wire, str, str]] = {
    "chat": (chat, "Chat Completions", "/v1/chat/completions"),
    "responses": (responses, "Responses", "/v1/responses"),
    "messages": (messages, "Messages", "/v1/messages"),
}
_CONTEXT = ("instructions", "system", "messages", "input")
_ANSWER = ("choices", "output", "content", "status", "stop_reason", "error")
_BOOKKEEPING = ("index", "caller", "annotations", "logprobs")

Line = tuple[int, str, str]  # depth, key, value


def wires(turn: Turn) -> View:
    """The request and its reply in Chat Completions, Responses and Messages, shortened to fit side by side."""
    ids: dict[str, str] = {}
    request = _excerpt(one_turn(turn).request, ids)
    rows: dict[str, list[list[Line]]] = {"Context": [], "Tools": [], "Settings": [], "Reply": [], "Usage": []}
    for wire in _WIRES:
        body, answer = as_body(request, wire), _answer(internal(turn), wire, ids)
        usage = {key: value for key, value in answer.get("usage", {}).items() if key.count("_") == 1}
        sections = {
            "Context": {key: body.pop(key) for key in _CONTEXT if key in body},
            "Tools": {"tools": body.pop("tools", None)},
            "Settings": body,
            "Reply": {key: answer.get(key) for key in _ANSWER},
            "Usage": {key: value for key, value in usage.items() if value is not None},
        }
        for name, section in sections.items():
            rows[name].append(_laid_out(section))
    rows = {name: cells for name, cells in rows.items() if any(cells)}
    whole = turn.request
    missing = (len(whole.items) - len(request.items), "item"), (len(whole.tools) - len(request.tools), "tool")
    left_out = " and ".join(counted(count, noun) for count, noun in missing if count)
    note = f"Left out: {left_out + ', ' if left_out else ''}the ends of long text, and bookkeeping. Ids are renumbered."
    heads = [(title, path, name == whole.wire) for name, (_, title, path) in _WIRES.items()]
    lines = []
    for column, (title, path, _) in enumerate(heads):
        lines.append(f"{title}: POST {path}")
        for name, cells in rows.items():
            lines += [f"  {name}", *(f"    {' ' * depth}{key}{value}" for depth, key, value in cells[column])]
    return draw("wires", [*lines, note], heads=heads, rows=rows, note=note, number=turn.number)


def _excerpt(request: Request, ids: dict[str, str]) -> Request:
    """The first instructions, the latest items, and the tool that was called last."""
    items = request.items
    kept = items if len(items) <= MAX_ITEMS + 1 else (*items[: items[0].part == "instructions"], *items[-MAX_ITEMS:])
    called = next((item.name for item in reversed(kept) if item.kind == "call"), "")
    tools = sorted(request.tools, key=lambda tool: (tool.name != called, tool.kind == "hosted"))[:MAX_TOOLS]
    renamed = tuple(replace(item, call_id=_renumbered(item.call_id, ids)) for item in kept)
    return replace(request, items=renamed, tools=tuple(tools))


def _renumbered(call_id: str, ids: dict[str, str]) -> str:
    """Real ids are long, and differ on every run."""
    return call_id and ids.setdefault(call_id, f"call_{len(ids) + 1}")


def _answer(turn: InternalTurn, wire: str, ids: dict[str, str]) -> Json:
    writer, outcome, request = _WIRES[wire][0], turn.outcome, turn.request
    if outcome is None:
        return {}
    if isinstance(outcome, Failure):
        return writer.error(outcome)
    calls = [replace(call, id=_renumbered(call.id, ids)) for call in outcome.calls[:MAX_ITEMS]]
    if wire != "responses":
        calls = [replace(call, name=flat_name(request, call.name)) for call in calls]
    copy = InternalTurn(
        request if request.wire == wire == "responses" else replace(request, body={}), TOKENIZER, context_too_long
    )
    copy.id = "1"
    usage = Usage(turn.tokens.total, count_reply(outcome))
    answer = writer.response(copy, Reply(outcome.text, tuple(calls), outcome.stop), usage)
    for entry in (*answer.get("choices", ()), *answer.get("output", ()), *answer.get("content", ())):
        for node in (entry, *(entry.get("content") or ())):
            for key in (*_BOOKKEEPING, *(("id", "status") if wire == "responses" else ())):
                node.pop(key, None)
    return answer


def _laid_out(section: Json) -> list[Line]:
    lines: list[Line] = []
    for key, value in section.items():
        for line in _lines(value, f"{compact_json(key)}: ", 0, "") if value is not None else ():
            if len(lines) == MAX_LINES:
                return [*lines, (0, "", "… the rest is left out")]
            lines.append(line)
    return lines


def _lines(value: Any, key: str, depth: int, after: str) -> Iterator[Line]:
    """JSON for a narrow column: one space of indent, and a closing bracket shares the last line."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        yield from _lines(value[0], key + "[", depth, "]" + after)
    elif (
        isinstance(value, (dict, list)) and value and (len(value) > 3 or len(key + compact_json(value)) > WIDTH - depth)
    ):
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        named = value.items() if isinstance(value, dict) else ((None, child) for child in value)
        lead = "" if key else opening
        if key:
            yield depth, key, opening
        for index, (name, child) in enumerate(named):
            label = "" if name is None else f"{compact_json(name[:MAX_STRING])}: "
            ending = closing + after if index == len(value) - 1 else ","
            inner = depth + (not lead or index > 0)
            for number, (at, start, rest) in enumerate(_lines(child, label, depth + 1, ending)):
                yield (inner, lead + start, rest) if index == number == 0 else (at, start, rest)
    else:
        long = isinstance(value, str) and len(value) > MAX_STRING
        yield depth, key, compact_json(value[:MAX_STRING] + "…" if long else value) + after
