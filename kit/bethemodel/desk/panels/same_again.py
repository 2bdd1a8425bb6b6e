"""Same again: filling the reply from an earlier one, so that a learner edits a move and does not type it twice."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import NonNegativeInt

from bethemodel.core.reply import Call, Reply
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.desk import views
from bethemodel.desk.actions import DraftAction
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Panel, SeatAction
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import BaseState
from bethemodel.i18n import _

MAX_CHOICES = 30

Source = Literal["request", "turn"]


@dataclass(frozen=True)
class EarlierReply:
    """A reply to choose. `number` is the index of its first item in the request, or else the number of its turn."""

    source: Source
    number: int
    reply: Reply


class EarlierReplyList(SeatAction):
    """The choices under "Same again". Replies that say the same thing are listed once."""

    turn: int

    def perform(self, state: BaseState) -> str:
        choices: dict[object, EarlierReply] = {}
        for earlier in _earlier_replies(state, state.turn(self.turn)):
            calls = tuple((call.name, call.arguments) for call in earlier.reply.calls)
            choices.setdefault((earlier.reply.text, calls), earlier)
            if len(choices) == MAX_CHOICES:
                break
        return TEMPLATES.macro("composer.html", "earlier_replies", list(choices.values()))


class FillFromEarlier(DraftAction, SeatAction):
    """Add one of those replies to the draft. What has been typed stays."""

    source: Source
    number: NonNegativeInt

    def perform(self, state: BaseState) -> views.RenderedDraft:
        turn = self.save_draft(state)
        for earlier in _earlier_replies(state, turn):
            if (earlier.source, earlier.number) == (self.source, self.number):
                self.draft.add_reply(turn.request, earlier.reply)
                return views.render_draft(turn.request, self.draft)
        raise UserError(_("There is no such earlier reply."))


def _earlier_replies(state: BaseState, turn: InternalTurn) -> Iterator[EarlierReply]:
    """Yield the model's words in this request, and then what was sent in other turns, each with the newest first.

    The request has the conversation, whoever answered it. The other turns have what was compacted, and earlier plays.
    If the request has a form to fill in, replies on the same form come before all of those.
    """
    newest_first = reversed(state.inbox.history())
    others = sorted(newest_first, key=lambda other: other.conversation != turn.conversation)
    if schema := turn.request.output_schema:
        yield from _replies_to(other for other in others if other.request.output_schema == schema)
    yield from reversed(_replies_in(turn.request))
    yield from _replies_to(others)


def _replies_to(turns: Iterable[InternalTurn]) -> Iterator[EarlierReply]:
    for other in turns:
        if isinstance(other.outcome, Reply) and (other.outcome.text or other.outcome.calls):
            yield EarlierReply("turn", other.number, other.outcome)


def _replies_in(request: Request) -> list[EarlierReply]:
    """Return each run of the model's own text and calls in a request, as one reply."""
    replies = []
    for is_models, run in itertools.groupby(enumerate(request.items), key=lambda pair: pair[1].role == "assistant"):
        indexes, items = zip(*run, strict=True)
        text = "\n".join(item.text for item in items if item.kind == "text" and item.text)
        calls = tuple(Call(item.call_id, item.name, item.text) for item in items if item.kind == "call")
        if is_models and (text or calls):
            replies.append(EarlierReply("request", indexes[0], Reply(text, calls)))
    return replies


PANEL = Panel("same_again", fragments={"list": EarlierReplyList}, actions={"fill": FillFromEarlier})
