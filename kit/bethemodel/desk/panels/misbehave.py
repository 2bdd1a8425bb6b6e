"""Failing on purpose, in the ways that providers do."""

import re
import unicodedata

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.desk.draft import Draft, UserError, after_progress
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.tokens.count import count_reply

_WHOLE = re.compile(r"[0-9]{1,12}|[0-9]{1,3}([,_ ][0-9]{3}){1,3}")


def _panel(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("misbehave.html", "panel", state.turn(turn), state.inbox.context_window)


def _end(state: DeskState, message: Json) -> Json:
    turn, fields = state.turn(message.get("turn")), message["fields"]
    how = fields.get("how") or fields.get("anyway")
    if how in ("429", "500", "overflow"):
        begun = turn.delivery.status is not None or (turn.request.stream and turn.progress)
        if begun and turn.state == "waiting" and "anyway" not in fields:
            return {"html": TEMPLATES.macro("misbehave.html", "too_late", turn, how)}
        _fail(turn, how, _typed(fields, "delay"))
        return _done(f"Turn {turn.number} has failed. Watch what the agent does about it.")
    draft = Draft.from_json(message.get("draft") or {})
    text = after_progress(turn, draft.reply_text(turn.request))
    if how == "cut":
        words = _cut(turn, text, draft, _whole(_typed(fields, "limit"), "The token limit"))
    elif how == "refuse":
        turn.public.refuse(text)
        words = "The refusal was sent."
    elif how == "drop":
        turn.public.say(text)
        turn.public.drop()
        words = "The connection was dropped."
    else:
        raise UserError("Press the button for the way that this turn should go wrong.")
    if how != "cut" and (draft.calls or (how == "drop" and not turn.request.stream)):
        return _done(words)  # some of the draft was not sent, so it stays in the composer
    state.drafts.pop(turn.number, None)
    return _done(words) | {"sent": True}


def _fail(turn: InternalTurn, how: str, delay: str) -> None:
    if how == "overflow":
        turn.public.overflow()
        return
    try:
        turn.public.fail(int(how), retry_after=float(delay) if delay and how == "429" else None)
    except ValueError:
        raise UserError(f"The retry delay is seconds, such as 2 or 0.5, and a day at most, not “{delay}”.") from None


def _cut(turn: InternalTurn, text: str, draft: Draft, limit: int | None) -> str:
    calls, said = draft.tool_calls(turn.request), "".join(turn.progress)
    if not text and not calls:
        raise UserError("Write a reply first, so that there is something to cut.")
    size, sent = count_reply(Reply(said + text, tuple(map(Call.of, calls)))), count_reply(Reply(said))
    limit = (sent + size) // 2 if limit is None else limit
    if limit >= size:
        raise UserError(
            f"Your reply has {size:,} tokens, so a limit of {limit:,} would cut nothing. Choose a lower one."
        )
    turn.public.reply(text, calls=calls, max_tokens=limit)
    return f"Your reply was cut after {max(limit, sent):,} of its {size:,} tokens."


def _window(state: DeskState, message: Json) -> Json:
    window = _whole(_typed(message["fields"], "window"), "The context window")
    if window == 0:
        raise UserError("A window of 0 would refuse everything. Leave the box empty for no limit.")
    state.inbox.context_window = window
    if window is None:
        return _done("There is no context window now: a request of any length is taken.")
    return _done(f"From now on, a request of more than {window:,} tokens is refused before it reaches you.")


def _typed(fields: Json, name: str) -> str:
    """A Japanese input method types full-width digits."""
    return unicodedata.normalize("NFKC", str(fields.get(name, ""))).strip()


def _whole(typed: str, what: str) -> int | None:
    if typed and not _WHOLE.fullmatch(typed):
        raise UserError(f"{what} is a whole number of tokens, such as 8000, not “{typed[:40]}”.")
    return int(re.sub(r"\D", "", typed)) if typed else None


def _done(words: str) -> Json:
    return {"html": TEMPLATES.macro("misbehave.html", "done", words)}


FRAGMENTS = {"panel": _panel}
ACTIONS = {"end": _end, "window": _window}
