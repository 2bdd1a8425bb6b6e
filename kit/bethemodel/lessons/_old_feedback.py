"""What a check or a hint says. It is feedback, never a traceback."""

import html
import re
from dataclasses import dataclass
from typing import Literal

AGAIN = "Run the play cell again."

Status = Literal["not tried", "not yet", "passed"]

_COLOURS = {"not tried": "#8a8f98", "not yet": "#d98a1f", "passed": "#2aa56c"}


@dataclass(frozen=True, repr=False)
class Verdict:
    status: Status
    message: str

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}"

    def _repr_html_(self) -> str:
        return _box(f"{self.status.capitalize()}.", self.message, _COLOURS[self.status])


@dataclass(frozen=True, repr=False)
class Note:
    title: str
    message: str

    def __repr__(self) -> str:
        return f"{self.title} {self.message}"

    def _repr_html_(self) -> str:
        return _box(self.title, self.message, "#4c82e8")


def not_tried(message: str) -> Verdict:
    return Verdict("not tried", message)


def not_yet(message: str) -> Verdict:
    return Verdict("not yet", message)


def passed(message: str) -> Verdict:
    return Verdict("passed", message)


def _box(title: str, message: str, colour: str) -> str:
    text = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(message))
    style = f"padding:8px 12px;border-left:4px solid {colour};background:{colour}1f;white-space:pre-wrap"
    # The classes stop MathJax from reading two prices as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}"><b>{html.escape(title)}</b> {text}</div>'
