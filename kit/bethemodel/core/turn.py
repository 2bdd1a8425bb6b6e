"""A request, and the reply that it waits for."""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from bethemodel.core.billing import CacheUse
from bethemodel.core.jsontext import Json, whole
from bethemodel.core.reply import DROPPED, Call, Failure, Reply, ToolCall, Usage, too_long
from bethemodel.core.request import Request, Tokens

State = Literal["waiting", "answered", "failed", "hung up"]

_REASONS = {
    429: "Rate limit reached. Try again shortly.",
    500: "The server had an error while processing your request.",
    503: "The server is overloaded. Try again shortly.",
}
_LONGEST_DELAY = 86_400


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
        self.parent: Turn | None = None  # for a worker, the turn of another conversation that delegated to it
        self.state: State = "waiting"
        self.arrived = time.time()
        self.ended: float | None = None
        self.attempts = 1
        self.progress: list[str] = []
        self.outcome: Reply | Failure | None = None
        self.usage: Usage | None = None
        self.cache: CacheUse | None = None  # what the desk's prompt cache did with the request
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

    def reply(self, text: str = "", *, calls: Iterable[ToolCall] = (), max_tokens: int | None = None) -> None:
        """End the turn with text, tool calls or both. Nothing is checked against the request's tools.

        A reply of more than `max_tokens` is cut there, and ends as one that ran into the limit.
        """
        reply = Reply(_checked(text), tuple(Call.of(call) for call in calls))
        if max_tokens is not None:
            from bethemodel.tokens.cut import cut  # here, since that package is built on this one

            if type(max_tokens) is not int or max_tokens < 0:
                raise ValueError(f"max_tokens is a whole number, 0 or more, not {max_tokens!r}.")
            reply = cut(reply, max_tokens, "".join(self.progress))
        self.finish(reply)

    def refuse(self, text: str = "") -> None:
        """End the turn as a model that declines. That is a success in HTTP, marked as a refusal."""
        self.finish(Reply(_checked(text) or "I can't help with that.", stop="refusal"))

    def overflow(self) -> None:
        """End the turn with the error for a request that is too long, as if the window were a tenth too small."""
        total = self.tokens.total
        self.finish(too_long(self.request.wire, total, total * 9 // 10))

    def drop(self) -> None:
        """Close the connection in the middle of the reply. A streaming client has had what was said so far."""
        self.finish(DROPPED)

    def fail(self, status: int, message: str | None = None, *, retry_after: float | None = None) -> None:
        """End the turn with an HTTP error, as a provider would. `retry_after` asks for that many seconds' patience."""
        if not isinstance(status, int) or not 400 <= status <= 599:
            raise ValueError(f"An error status is a number from 400 to 599, not {status!r}.")
        reason = _REASONS.get(status, f"The request failed with {status}.")
        if retry_after is not None:
            if not isinstance(retry_after, (int, float)) or not 0 <= retry_after <= _LONGEST_DELAY:
                raise ValueError(f"A retry delay is from 0 to {_LONGEST_DELAY:,} seconds, not {retry_after!r}.")
            reason = reason.replace("shortly", f"in {retry_after:g}s")  # once a stream has begun, only words can say it
        self.finish(Failure(status, _checked(message or reason), retry_after=retry_after))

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
