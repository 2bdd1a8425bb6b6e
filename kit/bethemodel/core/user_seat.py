"""The user's seat: where an agent's question waits for the person at a notebook's desk.

`input()` would do in a terminal. In a notebook its box is lost when the page is reloaded, and the cell waits for ever.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

FIRST_PAGE_TIMEOUT_S = 30
_INTERRUPT_CHECK_S = 0.2  # on Windows, a wait with no timeout cannot be interrupted


@dataclass(kw_only=True)
class Question:
    """Something that an agent asks its user. It is answered with one line of text."""

    kind: Literal["question", "approval"]
    subject: str  # the model's question, or the command that it wants to run
    prompt: str  # what to say beside the box
    worker: str = ""  # the subagent that asks, if one does
    note: str = ""  # a tip, or what was wrong with the last answer
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class UserSeat:
    """Holds the question that is waiting. The agent asks one at a time, and the desk answers from another thread."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.question: Question | None = None
        self._on_change = on_change
        self._answer: str | None = None
        self._is_closed = False
        self.has_been_shown = False
        self._first_page_deadline = time.monotonic() + FIRST_PAGE_TIMEOUT_S
        self._condition = threading.Condition()

    def mark_shown(self) -> None:
        """Note that a browser has drawn the desk."""
        with self._condition:
            self.has_been_shown = True
            self._condition.notify_all()

    def is_waiting_for_first_page(self) -> bool:
        """Say whether the desk has only just started, and no page has drawn it yet."""
        return not (self.has_been_shown or self._is_closed) and time.monotonic() < self._first_page_deadline

    def is_available(self) -> bool:
        """Say whether a question would be seen. Just after the desk has started, wait for a page to draw it."""
        with self._condition:
            while self.is_waiting_for_first_page():
                self._condition.wait(_INTERRUPT_CHECK_S)
            return self.has_been_shown and not self._is_closed

    def ask(self, question: Question) -> str:
        """Show a question, and wait for its answer. Raises EOFError if the desk stops first, as `input()` would."""
        try:
            with self._condition:
                self.question, self._answer = question, None
            self._on_change()
            with self._condition:
                while self._answer is None:
                    if self._is_closed:
                        raise EOFError
                    self._condition.wait(_INTERRUPT_CHECK_S)
                return self._answer
        finally:
            self.question = None
            self._on_change()

    def answer(self, question_id: str, text: str) -> bool:
        """Answer the waiting question, and return True. If another one is waiting, or none, return False."""
        with self._condition:
            if self.question is None or self.question.id != question_id:
                return False
            self.question, self._answer = None, text
            self._condition.notify_all()
        self._on_change()
        return True

    def close(self) -> None:
        """End the wait for an answer, and take no more questions."""
        with self._condition:
            self._is_closed = True
            self._condition.notify_all()


# A process has one user, as it has one standard input. `start()` sets this in a notebook that a person is running.
in_this_notebook: UserSeat | None = None
