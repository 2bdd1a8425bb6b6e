"""One attendee. A seat has an inbox of its own, which only ever holds copies of the turns that were dealt to it."""

import secrets
import time
from collections import Counter

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.desk import actions
from bethemodel.desk.draft import Draft
from bethemodel.desk.state import DeskState

_ACTIONS = ("ping", "open", "poll", "pane", "fragment", "save", "compose", "send")
_FRAGMENTS = ("section", "item", "tools", "picker", "text")
_MAX_CALLS = 20


class Seat:
    def __init__(self, name: str) -> None:
        self.name = name
        self.token = secrets.token_urlsafe(24)
        self.state = DeskState(Inbox(), 0, "", "", "", (), "", seat=name)  # no address, token or key of the desk's
        self.heard = time.monotonic()
        self.left = False
        self.hand: tuple[InternalTurn, InternalTurn] | None = None  # the desk's turn, and this seat's copy of it
        self.answered: Counter[int] = Counter()  # turns, by conversation
        self.last_answered = 0  # the desk's number for that turn

    def present(self, grace: float) -> bool:
        return not self.left and time.monotonic() - self.heard < grace

    def deal(self, turn: InternalTurn) -> None:
        copy = InternalTurn(turn.request, turn.tokenizer, turn.overflow_wording)
        copy.tokens_if_ready = turn.tokens
        self.hand = turn, self.state.inbox.admit(copy)

    def take_back(self) -> Reply | None:
        """Empty the hand, and return the reply if one was sent in time."""
        if self.hand is None:
            return None
        (turn, copy), self.hand = self.hand, None
        copy.hang_up()
        if not isinstance(copy.outcome, Reply):
            return None
        self.answered[turn.conversation] += 1
        self.last_answered = turn.number
        return copy.outcome

    def perform(self, message: Json) -> Json:
        """The desk's own actions, less all that are the instructor's."""
        try:
            refusal = self._refusal(message)
        except (AttributeError, LookupError, TypeError):
            refusal = "The room does not understand that."
        return {"error": refusal} if refusal else actions.perform(self.state, message)

    def _refusal(self, message: Json) -> str:
        action = message["action"]
        if action not in _ACTIONS or (action == "fragment" and message["view"]["view"] not in _FRAGMENTS):
            return "Only the instructor can do that."
        calls = Draft.from_json(message["draft"]).calls if "draft" in message else []
        if len(calls) > _MAX_CALLS:
            return f"A reply in a room has at most {_MAX_CALLS} calls."
        turn = self.state.inbox.turn(message["turn"]) if action == "send" else None
        if turn and not all(turn.request.tool(call.name) for call in calls):
            return "In a room, you can call only the tools that the request offers."
        return ""
