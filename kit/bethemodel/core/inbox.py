"""Every turn of one desk, in order of arrival."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Protocol

from bethemodel.core.billing import EXAMPLE_PRICES
from bethemodel.core.conversation import Conversations
from bethemodel.core.reply import Failure, RequestError
from bethemodel.core.titles import answer_title
from bethemodel.core.turn import InternalTurn, TurnClosed

MAX_WAITING = 1000
STOPPED = "The desk has stopped."


class Inbox:
    def __init__(self) -> None:
        self.revision = 0
        self.notice = ""  # the latest thing that went wrong outside any turn
        self._noticed = 0.0
        self.closed = False
        self.auto_titles = False
        self.context_window: int | None = None  # the API's routes refuse a request of more tokens than this
        self.prices = EXAMPLE_PRICES
        self._conversations = Conversations()
        self._turns: list[InternalTurn] = []
        self._waiting: dict[int, InternalTurn] = {}
        self._hung_up: dict[int, InternalTurn] = {}
        self._watchers: list[Callable[[], object]] = []
        self._condition = threading.Condition()

    def admit(self, turn: InternalTurn) -> InternalTurn:
        """Queue a turn and return it, or return the earlier turn that it retries."""
        with self._condition:
            if self.closed:
                raise RequestError(503, STOPPED)
            if len(self._waiting) >= MAX_WAITING:
                raise RequestError(429, f"{MAX_WAITING:,} turns are already waiting at this desk. Answer some first.")
            if earlier := self._retried_by(turn):
                earlier.resume(turn.delivery)
                turn = earlier
            else:
                turn.number, turn.on_change = len(self._turns) + 1, self._on_turn_changed
                self._conversations.place(turn)
                self._turns.append(turn)
            turn.notify_changed()
            if self.auto_titles and turn.request.purpose == "title":
                answer_title(turn)
            return turn

    def import_turns(self, turns: Sequence[InternalTurn]) -> None:
        """Add ended turns as conversations of their own. `admit` would mix them with live ones, or see a retry."""
        with self._condition:
            numbers = {old: self._conversations.begin() for old in dict.fromkeys(turn.conversation for turn in turns)}
            for turn in turns:
                turn.number, turn.conversation = len(self._turns) + 1, numbers[turn.conversation]
                self._turns.append(turn)
            self.changed()

    def answer_titles(self, automatically: bool) -> None:
        self.auto_titles = automatically
        for turn in self.pending() if automatically else ():
            if turn.request.purpose == "title":
                answer_title(turn)

    def turn(self, number: int) -> InternalTurn | None:
        return self._turns[number - 1] if 0 < number <= len(self._turns) else None

    def turns(self) -> tuple[InternalTurn, ...]:
        return tuple(self._turns)

    def pending(self) -> tuple[InternalTurn, ...]:
        with self._condition:
            return tuple(turn for _, turn in sorted(self._waiting.items()) if turn.state == "waiting")

    def history(self) -> tuple[InternalTurn, ...]:
        return tuple(turn for turn in self.turns() if turn.state != "waiting")

    def next_turn(self, timeout: float | None = None) -> InternalTurn:
        with self._condition:
            self._condition.wait_for(lambda: self.closed or self.pending(), timeout)
            if pending := self.pending():
                return pending[0]
            raise TimeoutError(STOPPED if self.closed else f"No request arrived within {timeout} seconds.")

    def report(self, notice: str, *, lasting: bool = False) -> None:
        """Show a notice until a later turn is answered, or until it is dismissed if it is `lasting`."""
        self.notice, self._noticed = notice, math.inf if lasting else time.time()
        self.changed()

    def close(self) -> None:
        """Refuse new requests and fail the waiting ones, so that no client is left hanging."""
        with self._condition:
            self.closed = True
        for turn in self.pending():
            with contextlib.suppress(TurnClosed):
                turn.finish(Failure(503, STOPPED))
        self.changed()

    @contextlib.contextmanager
    def watch(self, wake: Callable[[], object]) -> Iterator[None]:
        """Call `wake` after every change. It runs in the thread that made the change, so it must only set a flag."""
        with self._condition:
            self._watchers.append(wake)
        try:
            yield
        finally:
            with self._condition:
                self._watchers.remove(wake)

    def changed(self) -> None:
        with self._condition:
            self.revision += 1
            self._condition.notify_all()
            for wake in self._watchers:
                wake()

    def _retried_by(self, turn: InternalTurn) -> InternalTurn | None:
        # Parsed bodies are compared, since some clients write their keys in another order when they retry.
        identity = attrgetter("request.wire", "request.purpose", "request.conversation_id", "request.body")
        return next((old for old in self._hung_up.values() if identity(old) == identity(turn)), None)

    def _on_turn_changed(self, turn: InternalTurn) -> None:
        with self._condition:
            if turn.state == "answered" and turn.number in self._waiting:
                self._conversations.remember_reply(turn)
                if turn.arrived >= self._noticed:  # things have moved on since the trouble
                    self.notice = ""
            for state, shelf in (("waiting", self._waiting), ("hung up", self._hung_up)):
                if turn.state == state:
                    shelf[turn.number] = turn
                else:
                    shelf.pop(turn.number, None)
            self.changed()


class HasInbox(Protocol):
    """A `Desk`, as the layers below `bethemodel.api` know it."""

    inbox: Inbox
