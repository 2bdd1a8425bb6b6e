"""A second opinion: another model's reply to a turn. Nothing is sent until the learner names an endpoint."""

import contextlib
from weakref import WeakKeyDictionary

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.desk import views
from bethemodel.desk.draft import Card, Draft, UserError, schema_of
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.experiment import comparing, rewinding
from bethemodel.experiment.endpoint import Endpoint, PendingOpinion

_questions: WeakKeyDictionary[InternalTurn, PendingOpinion] = WeakKeyDictionary()  # each turn's latest
_named: WeakKeyDictionary[Inbox, tuple[str, str]] = WeakKeyDictionary()  # the last base URL and model, never the key


def _panel(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("opinion.html", "panel", *_named.get(state.inbox, ("", "")), state.turn(turn) in _questions)


def _form(state: DeskState, message: Json) -> Json:
    """One form has all the buttons. Each returns at once, and the browser asks again while the model thinks."""
    turn, fields = state.turn(message.get("turn")), message["fields"]
    if (step := fields.get("step", "ask")) == "ask":
        _ask(state, turn, fields)
    if (question := _questions.get(turn)) is None:
        raise UserError("No model has been asked about this turn.")
    if step == "stop":
        question.stop()
    seen: list[object] = [question.reply.done(), turn.state]
    if step == "take" and seen[0]:
        return _take(state, turn, _reply(question), message.get("draft") or {}) | _follow(seen)
    if fields.get("seen") == seen:
        return _follow(seen)
    if not seen[0]:
        return {"html": TEMPLATES.macro("opinion.html", "waiting", question)} | _follow(seen)
    sides = comparing.side_of(turn, "You"), comparing.Side.of(question.model, _reply(question))
    html = TEMPLATES.macro("opinion.html", "answered", comparing.side_by_side(*sides).html, turn.state == "waiting")
    return {"html": html} | _follow(seen)


def _follow(seen: list[object]) -> Json:
    return {"again": {"step": "look", "seen": seen}} if not seen[0] or seen[1] == "waiting" else {}


def _ask(state: DeskState, turn: InternalTurn, fields: Json) -> None:
    base_url, model, key = (str(fields.get(name, "")) for name in ("base_url", "model", "key"))
    try:
        question = PendingOpinion(state, turn.request, Endpoint.named(base_url, model, key, state.api_key))
    except ValueError as error:
        raise UserError(str(error)) from None
    if earlier := _questions.get(turn):
        earlier.stop()
    _questions[turn], _named[state.inbox] = question, (base_url, model)


def _reply(question: PendingOpinion) -> Reply:
    # The stored error is not raised: it would keep its traceback, and with that the form's fields and the key.
    if error := question.reply.exception():
        raise UserError(str(error))
    return question.reply.result()


def _take(state: DeskState, turn: InternalTurn, reply: Reply, typed: Json) -> Json:
    """Add the reply to what the learner has written. A turn that is over is rewound to take it."""
    if turn.state == "waiting":
        draft = _extended(Draft.from_json(typed), turn, reply)
        return {
            "draft": {
                "text": draft.text,
                "cards": TEMPLATES.macro("composer.html", "cards", **views.cards(turn, draft)),
            }
        }
    try:
        again = rewinding.rewind(state.inbox, turn)
    except ValueError as error:
        raise UserError(str(error)) from None
    draft = state.drafts[again.number] = _extended(Draft(), again, reply)
    cards = TEMPLATES.macro("composer.html", "cards", **views.cards(again, draft))
    return {"select": again.number, "draft": {"text": draft.text, "cards": cards}}


def _extended(draft: Draft, turn: InternalTurn, reply: Reply) -> Draft:
    draft.text = "\n\n".join(filter(None, [draft.text, reply.text]))
    for call in reply.calls:
        card, tool = Card(call.name, call.arguments), turn.request.tool(call.name)
        if tool and tool.kind == "function":
            with contextlib.suppress(UserError):  # arguments that the form cannot hold stay as the model wrote them
                card.to_form(schema_of(turn.request, card))
        draft.calls.append(card)
    return draft


FRAGMENTS = {"panel": _panel}
ACTIONS = {"form": _form}
