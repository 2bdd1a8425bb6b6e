"""The desk's HTML. A snapshot holds only what is on show; everything folded is a fragment, fetched when opened."""

import time
from collections.abc import Callable
from typing import Any

from bethemodel.connect import settings
from bethemodel.core.json_text import Json, pretty_json
from bethemodel.core.turn import InternalTurn
from bethemodel.desk import form, outline
from bethemodel.desk.draft import Draft, schema_of
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.wire.titles import WIRE_TITLES

QUEUE_LENGTH, PAGE_OF_ITEMS = 30, 50


def snapshot(state: DeskState) -> Json:
    """All that a browser needs after a change, with the oldest waiting turn ready to paint."""
    revision, pending = state.inbox.revision, state.inbox.pending()
    return {
        "revision": revision,
        "now": time.time(),
        "stopped": state.inbox.closed,
        "waiting": [[turn.number, turn.revision] for turn in pending],
        "past": len(state.inbox.turns()) - len(pending),
        "queue": TEMPLATES.macro("queue.html", "queue", pending[:QUEUE_LENGTH], len(pending)),
        "notice": state.inbox.notice,
        "front": pane(state, pending[0]) if pending else None,
    }


def shell(state: DeskState) -> str:
    return TEMPLATES.render("shell.html", state=state)


def pane(state: DeskState, turn: InternalTurn) -> Json:
    revision, turn_state, draft = turn.revision, turn.state, state.drafts.get(turn.number, Draft())
    html = TEMPLATES.render(
        "turn.html",
        turn=turn,
        request=turn.request,
        tokens=turn.tokens_if_ready,
        wire=WIRE_TITLES[turn.request.wire],
        outline=outline.Outline.of(turn.request),
        seat=state.seat,
        draft=draft,
        cards=cards(turn, draft),
    )
    return {"number": turn.number, "revision": revision, "state": turn_state, "html": html}


def cards(turn: InternalTurn, draft: Draft) -> dict[str, Any]:
    """What composer.html needs to draw each call and the structured output."""
    request = turn.request
    calls = [(card, request.tool(card.name), form.build(schema_of(request, card), card.values)) for card in draft.calls]
    wanted = request.output_schema is not None
    return {
        "calls": calls,
        "output": (draft.output, form.build(request.output_schema, draft.output.values)) if wanted else None,
    }


def _history(state: DeskState, start: int = 0) -> str:
    """The conversation that moved last comes first, and each has its latest turn on top."""
    past = state.inbox.history()
    latest = {turn.conversation: turn.number for turn in past}
    turns = sorted(past, key=lambda turn: (latest[turn.conversation], turn.number), reverse=True)
    return TEMPLATES.macro("queue.html", "history", turns[start : start + PAGE_OF_ITEMS], start, len(turns))


def _section(state: DeskState, turn: int, name: str, start: int = 0) -> str:
    found = state.turn(turn)
    arranged = outline.Outline.of(found.request)
    indexes = {"instructions": arranged.instructions, "stored": arranged.stored, "history": arranged.history}[name]
    page = indexes[start : start + PAGE_OF_ITEMS]
    return TEMPLATES.macro("request.html", "section", found, name, page, start, len(indexes))


def _item(state: DeskState, turn: int, index: int) -> str:
    found = state.turn(turn)
    return TEMPLATES.macro("request.html", "item", found, index, found.tokens, linked=False)


def _tools(state: DeskState, turn: int, start: int = 0) -> str:
    return TEMPLATES.macro("request.html", "tools", state.turn(turn), start)


def _picker(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("composer.html", "picker", state.turn(turn).request)


def _connect(state: DeskState) -> str:
    scripts = {name: settings.script(state.base_url, state.api_key, name) for name in settings.SHELLS}
    return TEMPLATES.render("connect.html", state=state, agents=settings.AGENTS, scripts=scripts)


def _text(state: DeskState, turn: int, source: str, index: int = 0, start: int = 0) -> str:
    """Any long text, a page at a time."""
    found = state.turn(turn)
    request = found.request
    sources: dict[str, Callable[[], str]] = {
        "item": lambda: request.items[index].text,
        "tool": lambda: "\n\n".join(
            filter(None, [request.tools[index].description, pretty_json(request.tools[index].schema)])
        ),
        "output_schema": lambda: pretty_json(request.output_schema),
        "raw": lambda: pretty_json(request.body),
        "sent": lambda: "".join(found.delivery.chunks),
    }
    return TEMPLATES.macro(
        "request.html", "paged", sources[source](), {"turn": turn, "source": source, "index": index}, start
    )


FRAGMENTS: dict[str, Callable[..., str]] = {
    "history": _history,
    "section": _section,
    "item": _item,
    "tools": _tools,
    "picker": _picker,
    "connect": _connect,
    "text": _text,
}
