"""A second opinion: another model's reply to a turn. Nothing is sent until the learner names an endpoint."""

import contextlib
from weakref import WeakKeyDictionary

from bethemodel.core.inbox import Inbox
from bethemodel.core.jsontext import Json
from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.desk import views
from bethemodel.desk.draft import Card, Draft, Mistake, schema_of
from bethemodel.desk.render import macro
from bethemodel.desk.state import DeskState
from bethemodel.experiment import comparing, rewinding
from bethemodel.experiment.endpoint import Endpoint, Question

_questions: WeakKeyDictionary[Turn, Question] = WeakKeyDictionary()  # each turn's latest
_named: WeakKeyDictionary[Inbox, tuple[str, str]] = WeakKeyDictionary()  # the last base URL and model, never the key


def _panel(state: DeskState, turn: int) -> str:
    return macro("opinion.html", "panel", *_named.get(state.inbox, ("", "")), state.turn(turn) in _questions)


def _form(state: DeskState, message: Json) -> Json:
    """One form has all the buttons. Each returns at once, and the browser asks again while the model thinks."""
    turn, fields = state.turn(message.get("turn")), message["fields"]
    if (step := fields.get("step", "ask")) == "ask":
        _ask(state, turn, fields)
    if (question := _questions.get(turn)) is None:
        raise Mistake("No model has been asked about this turn.")
    if step == "stop":
        question.stop()
    seen: list[object] = [question.reply.done(), turn.state]
    if step == "take" and seen[0]:
        return _take(state, turn, _reply(question), message.get("draft") or {}) | _follow(seen)
    if fields.get("seen") == seen:
        return _follow(seen)
    if not seen[0]:
        return {"html": macro("opinion.html", "waiting", question)} | _follow(seen)
    sides = comparing.side_of(turn, "You"), comparing.Side.of(question.model, _reply(question))
    html = macro("opinion.html", "answered", comparing.side_by_side(*sides).html, turn.state == "waiting")
    return {"html": html} | _follow(seen)


def _follow(seen: list[object]) -> Json:
    return {"again": {"step": "look", "seen": seen}} if not seen[0] or seen[1] == "waiting" else {}


def _ask(state: DeskState, turn: Turn, fields: Json) -> None:
    base_url, model, key = (str(fields.get(name, "")) for name in ("base_url", "model", "key"))
    try:
        question = Question(state, turn.request, Endpoint.named(base_url, model, key, state.api_key))
    except ValueError as error:
        raise Mistake(str(error)) from None
    if earlier := _questions.get(turn):
        earlier.stop()
    _questions[turn], _named[state.inbox] = question, (base_url, model)


def _reply(question: Question) -> Reply:
    # The stored error is not raised: it would keep its traceback, and with that the form's fields and the key.
    if error := question.reply.exception():
        raise Mistake(str(error))
    return question.reply.result()


def _take(state: DeskState, turn: Turn, reply: Reply, typed: Json) -> Json:
    """Add the reply to what the learner has written. A turn that is over is rewound to take it."""
    if turn.state == "waiting":
        draft = _extended(Draft.from_json(typed), turn, reply)
        return {"draft": {"text": draft.text, "cards": macro("composer.html", "cards", **views.cards(turn, draft))}}
    try:
        again = rewinding.rewind(state.inbox, turn)
    except ValueError as error:
        raise Mistake(str(error)) from None
    draft = state.drafts[again.number] = _extended(Draft(), again, reply)
    cards = macro("composer.html", "cards", **views.cards(again, draft))
    return {"select": again.number, "draft": {"text": draft.text, "cards": cards}}


def _extended(draft: Draft, turn: Turn, reply: Reply) -> Draft:
    draft.text = "\n\n".join(filter(None, [draft.text, reply.text]))
    for call in reply.calls:
        card, tool = Card(call.name, call.arguments), turn.request.tool(call.name)
        if tool and tool.kind == "function":
            with contextlib.suppress(Mistake):  # arguments that the form cannot hold stay as the model wrote them
                card.to_form(schema_of(turn.request, card))
        draft.calls.append(card)
    return draft


FRAGMENTS = {"panel": _panel}
ACTIONS = {"form": _form}
