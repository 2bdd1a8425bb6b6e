"""A request, and the reply that it waits for."""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from bethemodel.core.jsontext import Json, whole
from bethemodel.core.reply import Call, Failure, Reply, ToolCall, Usage
from bethemodel.core.request import Request, Tokens

State = Literal["waiting", "answered", "failed", "hung up"]

_REASONS = {
    429: "Rate limit reached. Try again shortly.",
    500: "The server had an error while processing your request.",
    503: "The server is overloaded. Try again shortly.",
}


class TurnClosed(RuntimeError):
    """The turn was already answered, or its client has hung up."""


@dataclass
class Delivery:
    """One client's wait for a turn, and exactly what it was sent. A retry is a new delivery."""

    wake: Callable[[], object] = lambda: None
    status: int | None = None
    chunks: list[str] = field(default_factory=list)
    heartbeats: int = 0


class Turn:
    """One request from an agent. Answer it once, from any thread, with `reply` or `fail`."""

    def __init__(self, request: Request, count: Callable[[Request], Tokens]) -> None:
        self.request = request
        self.id = secrets.token_hex(12)
        self.number = 0
        self.conversation = 0
        self.previous: Turn | None = None  # in the same conversation
        self.state: State = "waiting"
        self.arrived = time.time()
        self.ended: float | None = None
        self.attempts = 1
        self.progress: list[str] = []
        self.outcome: Reply | Failure | None = None
        self.usage: Usage | None = None
        self.delivery = Delivery()
        self.revision = 0
        self.on_change: Callable[[Turn], None] = lambda turn: None
        self._count = count
        self._tokens: Tokens | None = None
        self._lock = threading.Lock()
        self._counting = threading.Lock()

    def __repr__(self) -> str:
        return f"<Turn {self.number}: {self.state}>"

    @property
    def body(self) -> Json:
        """The request's JSON. It is a copy, so changing it changes nothing on the desk."""
        body: Json = json.loads(json.dumps(self.request.body))
        return body

    def text(self) -> str:
        """All that the model is given, as plain text."""
        return self.request.text()

    @property
    def tokens(self) -> Tokens:
        """An estimate of the request's size: `total`, `instructions`, `tools`, `messages` and `results`."""
        with self._counting:
            if self._tokens is not None:
                return self._tokens
            self._tokens = self._count(self.request)
        self.changed()
        return self._tokens

    @property
    def counted(self) -> Tokens | None:
        """The estimate if it is ready, for callers that must not wait."""
        return self._tokens

    def say(self, text: str) -> None:
        """Send some text and keep the turn open. A client that is not streaming gets it with the reply."""
        text = _checked(text)
        with self._lock:
            self._require_waiting()
            if text:
                self.progress.append(text)
        self.changed()

    def reply(self, text: str = "", *, calls: Iterable[ToolCall] = ()) -> None:
        """End the turn with text, tool calls or both. Nothing is checked against the request's tools."""
        self.finish(Reply(_checked(text), tuple(Call.of(call) for call in calls)))

    def fail(self, status: int, message: str | None = None) -> None:
        """End the turn with an HTTP error, as a provider would."""
        if not isinstance(status, int) or not 400 <= status <= 599:
            raise ValueError(f"An error status is a number from 400 to 599, not {status!r}.")
        self.finish(Failure(status, _checked(message or _REASONS.get(status, f"The request failed with {status}."))))

    def finish(self, outcome: Reply | Failure) -> None:
        with self._lock:
            self._require_waiting()
            if isinstance(outcome, Reply):
                outcome = Reply("".join(self.progress) + outcome.text, outcome.calls, outcome.stop)
            self.outcome, self.ended = outcome, time.time()
            self.state = "answered" if isinstance(outcome, Reply) else "failed"
        self.changed()

    def hang_up(self) -> None:
        with self._lock:
            if self.state != "waiting":
                return
            self.state, self.ended = "hung up", time.time()
        self.changed()

    def resume(self, delivery: Delivery) -> None:
        """Wait again, for a client that hung up and has sent the same request once more."""
        with self._lock:
            self.state, self.ended, self.delivery = "waiting", None, delivery
            self.attempts += 1

    def changed(self) -> None:
        self.revision += 1
        self.on_change(self)
        self.delivery.wake()

    def _require_waiting(self) -> None:
        if self.state == "hung up":
            raise TurnClosed(f"The client of turn {self.number} hung up. If it retries, the turn will wait again.")
        if self.state != "waiting":
            raise TurnClosed(f"Turn {self.number} has already been answered.")


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The text must be a str, not {type(text).__name__}. Tool calls go in calls=[...].")
    return whole(text)
