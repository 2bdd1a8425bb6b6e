"""What the whole room watches, and the instructor's buttons on it."""

import functools
from typing import Literal

import segno
from pydantic import BaseModel

from bethemodel.room.resources import TEMPLATES
from bethemodel.room.scheduler import Scheduler
from bethemodel.room.tally import count_replies

_TURNS_IN_CHART = 14


class ButtonPress(BaseModel):
    """The projector's message: a button and the turn that it is for, or neither if it only wants to be redrawn."""

    action: Literal["skip", "reveal", "commonest", "draw"] | None = None
    turn: int | None = None

    def perform(self, scheduler: Scheduler) -> None:
        """Do what the button says."""
        if self.turn is None:
            return
        match self.action:
            case "skip":
                scheduler.skip(self.turn)
            case "reveal":
                scheduler.reveal(self.turn)
            case "commonest":
                scheduler.end_poll(self.turn, at_random=False)
            case "draw":
                scheduler.end_poll(self.turn, at_random=True)


def render_projector(scheduler: Scheduler, join_url: str, warning: str) -> str:
    """Render the room as it is now."""
    with scheduler.lock:
        room_turns = list(scheduler.room_turns.values())
        waiting = [room_turn for room_turn in room_turns if room_turn.turn.state == "waiting"]
        answered = [room_turn for room_turn in room_turns if room_turn.sent is not None]
        charted = room_turns[-_TURNS_IN_CHART:]
        return TEMPLATES.render(
            "projector_regions.html",
            join_url=join_url,
            qr_code=_qr_code(join_url),
            warning=warning,
            mode=scheduler.mode,
            seats=scheduler.present_seats(),
            waiting=waiting if scheduler.mode else [],
            last_answered=answered[-1] if answered else None,
            seats_answering=scheduler.seats_answering,
            count_replies=count_replies,
            charted=charted,
            most_tokens=max((room_turn.turn.tokens.total for room_turn in charted), default=1),
        )


@functools.lru_cache(1)
def _qr_code(url: str) -> str:
    """Return a QR code of the address, as a data URL."""
    return segno.make(url, error="l").svg_data_uri(light="#fff", border=3, omitsize=True)
