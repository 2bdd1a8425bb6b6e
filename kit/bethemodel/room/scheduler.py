"""Deciding which seat gets which turn, and sending the seats' replies to the agent."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bethemodel.core.inbox import Inbox
from bethemodel.core.reply import Reply
from bethemodel.core.turn import InternalTurn, TurnClosed
from bethemodel.desk.errors import UserError
from bethemodel.i18n import _
from bethemodel.room import tally
from bethemodel.room.safety import reason_to_hold_back
from bethemodel.room.seat import Seat

MAX_SEATS = 500
_POLL_INTERVAL_S = 0.25

# In a relay, each turn goes to one seat. In a poll, each turn goes to every seat.
Mode = Literal["relay", "poll"]


@dataclass
class RoomTurn:
    """A turn of the desk's that the room is answering, and what has happened to it there."""

    turn: InternalTurn
    mode: Mode
    votes: dict[Seat, Reply] = field(default_factory=dict)  # in a relay, the one reply that was sent
    skipped: set[Seat] = field(default_factory=set)
    revealed: bool = False  # the projector shows the votes
    sent: Reply | None = None


class Scheduler:
    """Assigns the desk's waiting turns to seats, and collects their replies.

    All of that happens in `update`, under one lock. A change in any inbox only wakes the thread that calls it.
    """

    def __init__(self, inbox: Inbox, absence_timeout_s: float) -> None:
        self.seats: dict[str, Seat] = {}  # by token
        self.room_turns: dict[int, RoomTurn] = {}  # by turn number
        self.mode: Mode | None = None  # None between rounds
        self.absence_timeout_s = absence_timeout_s  # a seat that is silent for this long loses its turn
        self.lock = threading.RLock()
        self._inbox = inbox
        self._kept_at_desk: set[tuple[int, int]] = set()  # each is a turn's number and attempt
        self._closed = False
        self._something_changed = threading.Event()
        self._watches = contextlib.ExitStack()
        self._watches.enter_context(inbox.watch(self._something_changed.set))
        self._thread = threading.Thread(target=self._run, name="bethemodel-scheduler", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Take every turn back, and tell the seats that the room has closed."""
        self._closed = True
        self._something_changed.set()
        self._thread.join()
        with self.lock:
            self.mode = None
            self.update()
            self._watches.close()
            for seat in self.seats.values():
                seat.state.inbox.close()

    def add_seat(self, name: str) -> Seat:
        """Make a seat for a new attendee. Raises UserError if the room is full."""
        with self.lock:
            if len(self.seats) >= MAX_SEATS or self._closed:
                raise UserError(_("This room is full."))
            seat = Seat(name)
            self.seats[seat.token] = seat
            self._watches.enter_context(seat.state.inbox.watch(self._something_changed.set))
        self._something_changed.set()
        return seat

    def present_seats(self) -> list[Seat]:
        """Return the seats whose attendees are here now, in the order in which they joined."""
        with self.lock:
            return [seat for seat in self.seats.values() if seat.is_present(self.absence_timeout_s)]

    def seats_answering(self, room_turn: RoomTurn) -> list[Seat]:
        """Return the seats that have this turn on their screens."""
        return [seat for seat in self.seats.values() if seat.assignment and seat.assignment.turn is room_turn.turn]

    @contextlib.contextmanager
    def round(self, mode: Mode) -> Iterator[None]:
        """Give the room the turns that arrive during the block. Any that is left over goes back to the desk."""
        with self.lock:
            if self._closed:
                raise RuntimeError(_("This room has closed."))
            if self.mode:
                raise RuntimeError(_("This room is already running a relay or a poll."))
            self._kept_at_desk = {(turn.number, turn.attempts) for turn in self._inbox.pending()}
            self.mode = mode
            self.room_turns = {}
        try:
            yield
        finally:
            with self.lock:
                self.mode = None
                self.update()

    def skip(self, number: int) -> None:
        """Take a relay's turn away from the seat that has it, so that another seat gets it."""
        with self.lock:
            room_turn = self.room_turns.get(number)
            if room_turn is None or room_turn.mode != "relay":
                return
            for seat in self.seats_answering(room_turn):
                room_turn.skipped.add(seat)
                self._collect_reply(seat)
            self.update()

    def reveal(self, number: int) -> None:
        """Let the projector show a poll's votes."""
        with self.lock:
            if number in self.room_turns:
                self.room_turns[number].revealed = True

    def end_poll(self, number: int, *, at_random: bool) -> None:
        """Send the agent the commonest reply, or a random one. Replies that are already in are counted first."""
        with self.lock:
            self.update()
            room_turn = self.room_turns.get(number)
            if room_turn is None or room_turn.mode != "poll" or not room_turn.votes or room_turn.sent is not None:
                return
            for seat in self.seats_answering(room_turn):
                self._collect_reply(seat)
            room_turn.revealed = True
            self._send(room_turn, tally.choose_reply(list(room_turn.votes.values()), at_random=at_random))
            self.update()

    def update(self) -> None:
        """Collect from each seat that has finished with its turn, and then assign the waiting turns."""
        with self.lock:
            for seat in self.seats.values():
                if seat.assignment and not self._is_still_answering(seat):
                    self._collect_reply(seat)
            if self.mode is None:
                return
            waiting = self._admit_waiting_turns(self.mode)
            if self.mode == "relay":
                for room_turn in waiting:
                    self._assign_to_one_seat(room_turn)
            elif waiting:  # a poll takes one turn at a time
                self._assign_to_every_seat(waiting[0])

    def _run(self) -> None:
        while not self._closed:
            # A seat that has gone silent changes nothing, so look now and then as well.
            self._something_changed.wait(_POLL_INTERVAL_S)
            self._something_changed.clear()
            self.update()

    def _is_still_answering(self, seat: Seat) -> bool:
        if self.mode is None or seat.assignment is None:
            return False
        return seat.assignment.is_waiting() and seat.is_present(self.absence_timeout_s)

    def _admit_waiting_turns(self, mode: Mode) -> list[RoomTurn]:
        """Return the desk's waiting turns that the room may answer. The desk is told of any that is unsafe."""
        waiting = []
        for turn in self._inbox.pending():
            if (turn.number, turn.attempts) in self._kept_at_desk or turn.request.purpose == "rewind":
                continue
            if turn.number not in self.room_turns:
                reason = reason_to_hold_back(turn.request)
                if reason:
                    self._kept_at_desk.add((turn.number, turn.attempts))
                    notice = _("Turn {number} was not given to the room. {reason} Answer it here.")
                    self._inbox.report(notice.format(number=turn.number, reason=reason))
                    continue
                self.room_turns[turn.number] = RoomTurn(turn, mode)
            waiting.append(self.room_turns[turn.number])
        return waiting

    def _assign_to_every_seat(self, room_turn: RoomTurn) -> None:
        for seat in self.present_seats():
            if seat.assignment is None and seat not in room_turn.votes:
                seat.assign(room_turn.turn)

    def _assign_to_one_seat(self, room_turn: RoomTurn) -> None:
        """Give a turn to the free seat that has seen least of its conversation, unless a seat has it already."""
        if self.seats_answering(room_turn):
            return
        free = [seat for seat in self._eligible_seats(room_turn) if seat.assignment is None]
        if free:
            conversation = room_turn.turn.conversation
            chosen = min(free, key=lambda seat: (seat.turns_answered[conversation], seat.last_turn_answered))
            chosen.assign(room_turn.turn)

    def _eligible_seats(self, room_turn: RoomTurn) -> list[Seat]:
        """Return who may get a relay's turn. Nobody gets two in a row, or one again after a skip, if another could."""
        present = self.present_seats()
        if present and all(seat in room_turn.skipped for seat in present):
            room_turn.skipped.clear()
        not_skipped = [seat for seat in present if seat not in room_turn.skipped]
        previous = room_turn.turn.previous
        if previous is None or previous.number not in self.room_turns:
            return not_skipped
        answered_previous = self.room_turns[previous.number].votes
        others = [seat for seat in not_skipped if seat not in answered_previous]
        return others or not_skipped

    def _collect_reply(self, seat: Seat) -> None:
        """Take a seat's turn back, and count its reply if it gave one. In a relay, that goes straight to the agent."""
        room_turn = self.room_turns.get(seat.assignment.turn.number) if seat.assignment else None
        reply = seat.end_assignment()
        if room_turn is None or reply is None:
            return
        room_turn.votes[seat] = reply
        if room_turn.mode == "relay":
            self._send(room_turn, reply)

    def _send(self, room_turn: RoomTurn, reply: Reply) -> None:
        with contextlib.suppress(TurnClosed):  # the instructor was quicker, or the agent has gone
            room_turn.turn.finish(reply)
            room_turn.sent = reply
