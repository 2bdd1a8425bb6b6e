"""Who gets which turn."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bethemodel.core.inbox import Inbox
from bethemodel.core.reply import Reply, RequestError
from bethemodel.core.turn import InternalTurn, TurnClosed
from bethemodel.room import spread
from bethemodel.room.safety import objection
from bethemodel.room.seat import Seat

MAX_SEATS = 500
Mode = Literal["relay", "poll"]


@dataclass
class Deal:
    """One turn of the desk's, in the room."""

    turn: InternalTurn
    mode: Mode
    votes: dict[Seat, Reply] = field(default_factory=dict)  # in a relay, the one reply that was sent
    skipped: set[Seat] = field(default_factory=set)
    revealed: bool = False
    sent: Reply | None = None


class Dealer:
    """Everything changes in `step`, under one lock. Requests only leave marks, and wake the dealer's thread."""

    def __init__(self, inbox: Inbox, grace: float) -> None:
        self.seats: dict[str, Seat] = {}
        self.deals: dict[int, Deal] = {}  # by turn number
        self.mode: Mode | None = None
        self.lock = threading.RLock()
        self._inbox, self._grace = inbox, grace
        self._passed_over: set[tuple[int, int]] = set()
        self._changed, self._closed = threading.Event(), False
        self._watches = contextlib.ExitStack()
        self._watches.enter_context(inbox.watch(self._changed.set))
        self._thread = threading.Thread(target=self._run, name="bethemodel-dealer", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._thread.join()
        with self.lock:
            self.mode = None
            self.step()
            self._watches.close()
            for seat in self.seats.values():
                seat.state.inbox.close()

    def join(self, name: str) -> Seat:
        with self.lock:
            if len(self.seats) >= MAX_SEATS or self._closed:
                raise RequestError(429, "This room is full.")
            seat = Seat(name)
            self.seats[seat.token] = seat
            self._watches.enter_context(seat.state.inbox.watch(self._changed.set))
        self._changed.set()
        return seat

    def present(self) -> list[Seat]:
        with self.lock:
            return [seat for seat in self.seats.values() if seat.present(self._grace)]

    def holders(self, deal: Deal) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.hand and seat.hand[0] is deal.turn]

    @contextlib.contextmanager
    def dealing(self, mode: Mode) -> Iterator[None]:
        """Deal the turns that arrive during the block. Any that is left over goes back to the desk."""
        with self.lock:
            if self._closed or self.mode:
                raise RuntimeError("This room has closed." if self._closed else "This room is already dealing turns.")
            self._passed_over = {(turn.number, turn.attempts) for turn in self._inbox.pending()}
            self.mode, self.deals = mode, {}
        try:
            yield
        finally:
            with self.lock:
                self.mode = None
                self.step()

    def skip(self, number: int) -> None:
        with self.lock:
            if (deal := self.deals.get(number)) and deal.mode == "relay":
                for seat in self.holders(deal):
                    deal.skipped.add(seat)
                    self._collect(seat)
                self.step()

    def reveal(self, number: int) -> None:
        with self.lock:
            if deal := self.deals.get(number):
                deal.revealed = True

    def settle(self, number: int, draw: bool) -> None:
        """End a poll. Replies that are already in are counted first, so that none is lost."""
        with self.lock:
            self.step()
            if (deal := self.deals.get(number)) and deal.mode == "poll" and deal.votes and deal.sent is None:
                for seat in self.holders(deal):
                    self._collect(seat)
                deal.revealed = True
                self._send(deal, spread.choose(list(deal.votes.values()), draw))
                self.step()

    def step(self) -> None:
        with self.lock:
            for seat in self.seats.values():
                if seat.hand:
                    turn, copy = seat.hand
                    if not (self.mode and turn.state == copy.state == "waiting" and seat.present(self._grace)):
                        self._collect(seat)
            if self.mode is None:
                return
            waiting = [deal for turn in self._inbox.pending() if (deal := self._deal_for(turn, self.mode))]
            for deal in waiting[:1] if self.mode == "poll" else waiting:
                for seat in self._voters(deal) if self.mode == "poll" else self._runner(deal):
                    seat.deal(deal.turn)

    def _run(self) -> None:
        while not self._closed:
            self._changed.wait(0.25)  # a seat that has gone silent changes nothing, so look now and then
            self._changed.clear()
            self.step()

    def _deal_for(self, turn: InternalTurn, mode: Mode) -> Deal | None:
        if (turn.number, turn.attempts) in self._passed_over or turn.request.purpose == "rewind":
            return None
        if turn.number not in self.deals:
            if reason := objection(turn.request):
                self._passed_over.add((turn.number, turn.attempts))
                self._inbox.report(f"Turn {turn.number} was not dealt to the room: {reason}. Answer it here.")
                return None
            self.deals[turn.number] = Deal(turn, mode)
        return self.deals[turn.number]

    def _voters(self, deal: Deal) -> list[Seat]:
        return [seat for seat in self.present() if seat.hand is None and seat not in deal.votes]

    def _runner(self, deal: Deal) -> list[Seat]:
        """The freshest pair of eyes. Nobody gets two turns running, or one again after a skip, if another could."""
        present = self.present()
        if self.holders(deal) or not present:
            return []
        if deal.skipped >= set(present):
            deal.skipped.clear()
        willing = [seat for seat in present if seat not in deal.skipped]
        before = deal.turn.previous and self.deals.get(deal.turn.previous.number)
        others = [seat for seat in willing if not (before and seat in before.votes)]
        free = [seat for seat in others or willing if seat.hand is None]
        return sorted(free, key=lambda seat: (seat.answered[deal.turn.conversation], seat.last_answered))[:1]

    def _collect(self, seat: Seat) -> None:
        deal = self.deals.get(seat.hand[0].number) if seat.hand else None
        if (reply := seat.take_back()) is not None and deal:
            deal.votes[seat] = reply
            if deal.mode == "relay":
                self._send(deal, reply)

    def _send(self, deal: Deal, reply: Reply) -> None:
        with contextlib.suppress(TurnClosed):  # the instructor was quicker, or the agent has gone
            deal.turn.finish(reply)
            deal.sent = reply
