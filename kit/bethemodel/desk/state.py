"""What the widget and the web page share."""

from dataclasses import dataclass, field

from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import InternalTurn
from bethemodel.desk.draft import Draft, UserError


@dataclass
class DeskState:
    inbox: Inbox
    port: int
    token: str = field(repr=False)
    base_url: str
    page_url: str = field(repr=False)
    remarks: tuple[str, ...]  # what the learner should know about how this desk started
    api_key: str = field(repr=False)
    seat: str = ""  # in a room, the attendee's name. A seat shows only the turn and the reply.
    drafts: dict[int, Draft] = field(default_factory=dict, repr=False)  # by turn number

    def turn(self, number: object) -> InternalTurn:
        if not isinstance(number, int) or (turn := self.inbox.turn(number)) is None:
            raise UserError(f"This desk has no turn {number}.")
        return turn
