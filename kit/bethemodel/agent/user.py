"""The user's seat: the log that they watch, and the questions that they answer. The model sits at the desk."""

import json
import textwrap
import threading
import unicodedata
from collections import deque
from collections.abc import Iterable

from bethemodel.agent.messages import Call, Reply, Result
from bethemodel.agent.tools import ToolError

WIDTH, MARGIN = 60, 7  # a notebook has half of the screen when the desk is open
AWAY = "Nobody is there to answer, so nothing was done. Go on without it, or stop."
_keyboard = threading.RLock()  # agents in several threads still have one user


class User:
    """Prints the log, and reads answers with input(). `quiet` prints nothing but questions."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.quiet = quiet

    def ask(self, question: str) -> str:
        with _keyboard:
            self._put(_entry("asks", _wrapped(question)))
            return self._read("Your answer: ") or "(The user gave no answer.)"

    def approve(self, command: str) -> None:
        """Return if the user allows it. Otherwise raise ToolError, with whatever they said for the model to read."""
        with _keyboard:
            # Neither shortened nor wrapped: what they allow is what they saw.
            self._put(_entry("run?", [f"$ {line}" for line in _visible(command).split("\n")]))
            answer = self._read("Allow? y, n, or what to do instead: ")
        if answer.lower() not in ("y", "yes"):
            message = "" if answer.lower() in ("", "n", "no") else f" They said: {answer}"
            raise ToolError(f"The user did not allow this, so it was not run.{message}")

    def show(self, label: str, text: str) -> None:
        """Every line of the log passes through here."""
        if not self.quiet and text.strip():
            print(_entry(label, _wrapped(text)) + "\n", end="", flush=True)  # one write, so threads do not mix lines

    def show_reply(self, reply: Reply) -> None:
        self.show("agent", reply.text)
        if reply.cut_short:
            self.show("note", "The reply was refused or cut short.")
        elif not reply.text.strip() and not reply.calls:
            self.show("note", "The reply was empty.")

    def show_call(self, call: Call) -> None:
        if not call.problem:
            self.show("tool", _short(f"{call.name}({_arguments(call)})", 2 * (WIDTH - MARGIN)))

    def show_result(self, result: Result) -> None:
        """The user gets a glimpse. The model gets all of it."""
        if result.final:
            self.show("done", result.text or "(no answer)")
            return
        lines = [line for line in result.text.split("\n") if line.strip()]
        if len(lines) > 3:
            lines = [lines[0], f"... {len(lines) - 2} more lines", lines[-1]]
        self.show("", "\n".join(_short(line, (4 if result.failed else 1) * (WIDTH - MARGIN)) for line in lines))

    def _put(self, question: str) -> None:
        print(question, flush=True)

    def _read(self, prompt: str) -> str:
        try:
            return input(prompt).strip()
        except (EOFError, OSError, RuntimeError, ValueError):  # a closed stdin, or a notebook run by a script
            print()
            raise ToolError(AWAY) from None


class ScriptedUser(User):
    """Gives `answers` in order, then is away. `asked` holds each question and command that was put to it."""

    def __init__(self, answers: Iterable[str] = (), *, quiet: bool = False) -> None:
        super().__init__(quiet=quiet)
        self._answers = deque([answers] if isinstance(answers, str) else answers)
        self.asked: list[str] = []

    def ask(self, question: str) -> str:
        self.asked.append(question)
        return super().ask(question)

    def approve(self, command: str) -> None:
        self.asked.append(command)
        super().approve(command)

    def _put(self, question: str) -> None:
        if not self.quiet:
            super()._put(question)

    def _read(self, prompt: str) -> str:
        if not self._answers:
            raise ToolError(AWAY)
        answer = self._answers.popleft().strip()
        self.show("user", answer)
        return answer


def _arguments(call: Call) -> str:
    try:
        return ", ".join(f"{name}={_short(repr(value), 40)}" for name, value in json.loads(call.arguments).items())
    except (ValueError, AttributeError, RecursionError):
        return call.arguments


def _visible(text: str) -> str:
    """Spell out control characters. Printed as they are, they could erase or reorder what is on the screen."""
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(c)[1:-1] if c != "\n" and unicodedata.category(c) in hidden else c for c in text)


def _short(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _wrapped(text: str) -> list[str]:
    lines = _visible(text.strip("\n").expandtabs(4)).split("\n")
    return [piece for line in lines for piece in textwrap.wrap(line, WIDTH - MARGIN, break_on_hyphens=False) or [""]]


def _entry(label: str, lines: list[str]) -> str:
    """Only a label reaches the left edge, so no text can pose as another entry."""
    return f"{label:<{MARGIN - 1}} " + f"\n{'':<{MARGIN}}".join(lines)
