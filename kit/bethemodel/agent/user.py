"""The user's seat: the log that they watch, and the questions that they answer. The model sits at the desk."""

import contextlib
import json
import sys
import textwrap
import threading
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from bethemodel.agent.approvals.prefixes import is_simple
from bethemodel.agent.approvals.rules import Rules, parse_rule
from bethemodel.agent.messages import Call, Reply, Result
from bethemodel.agent.tools import ToolError

WIDTH, MARGIN = 60, 7  # a notebook has half of the screen when the desk is open
AWAY = "Nobody is there to answer, so nothing was done. Go on without it, or stop."
AUTOPILOT = "(Autopilot: the user was not asked. Use your own judgement, and say what you assumed.)"
LEVELS = {  # each with its warning
    "default": "",
    "bypass": "Bypass is on: every command runs without asking, with all of your rights. Questions still reach you.",
    "autopilot": "Autopilot is on: every command runs without asking, with all of your rights. "
    "Questions are answered for you, so nothing waits for you to look.",
}
_keyboard = threading.RLock()  # agents in several threads still have one user


class User:
    """Prints the log, and reads answers with input(). `quiet` prints nothing but questions and warnings.

    `rules` and `level` say what the user need not be asked.
    """

    def __init__(self, *, quiet: bool = False, rules: Rules | None = None, level: str = "default") -> None:
        if rules is not None and not isinstance(rules, Rules):
            raise TypeError("rules takes a Rules(). Put each rule in with its add method.")
        self.quiet, self.rules, self.level = quiet, rules, level
        self._warned: set[str] = set()
        self._answer: str | None = None
        self._worker: tuple[str, Callable[[str, str], None]] | None = None

    @property
    def level(self) -> str:
        return self._level

    @level.setter
    def level(self, level: str) -> None:
        if level not in LEVELS:
            raise ValueError(f"level is 'default', 'bypass' or 'autopilot', not {level!r}.")
        self._level = level

    def ask(self, question: str) -> str:
        with _keyboard:
            self._warn(LEVELS[self.level])
            if self.level == "autopilot":
                self._log("asks", question)
                self._log("note", "Answered by autopilot.")
                return AUTOPILOT
            self._question(question, _entry("asks", _wrapped(question)))
            self._answer = self._read("Your answer: ")
            return self._answer or "(The user gave no answer.)"

    def approve(self, command: str) -> None:
        """Return if it is allowed. Otherwise raise ToolError, with whatever the user said for the model to read."""
        with _keyboard:
            if self.level != "default":
                self._warn(LEVELS[self.level])
                self._log("note", f"Allowed by {self.level}: {command}")
                return
            if self.rules is not None:
                self._warn(self.rules.problem)
                if rule := self.rules.allowing(command):
                    self._log("note", f"Allowed by the rule [{rule}]: {command}")
                    return
            answer = self._consult(command)
        if answer.lower() not in ("y", "yes"):
            message = "" if answer.lower() in ("", "n", "no") else f" They said: {answer}"
            raise ToolError(f"The user did not allow this, so it was not run.{message}")

    @contextlib.contextmanager
    def on_behalf_of(self, worker: str, log: Callable[[str, str], None]) -> Iterator[None]:
        """While a worker's call runs, questions carry its name, and the call's lines go to its log."""
        before, self._worker = self._worker, (worker, log)
        try:
            yield
        finally:
            self._worker = before

    def show(self, label: str, text: str) -> None:
        """Every line of the log passes through here."""
        if not self.quiet and text.strip():
            _print(_entry(label, _wrapped(text)))

    def show_reply(self, reply: Reply) -> None:
        self.show("agent", reply.text)
        if reply.cut_short:
            self.show("note", "The reply was refused or cut short.")
        elif not reply.text.strip() and not reply.calls:
            self.show("note", "The reply was empty.")

    def show_call(self, call: Call) -> None:
        if not call.problem:
            self._log("tool", _short(f"{call.name}({_arguments(call)})", 2 * (WIDTH - MARGIN)))

    def show_result(self, result: Result) -> None:
        """The user gets a glimpse. The model gets all of it."""
        if result.final:
            self._log("done", result.text or "(no answer)")
            return
        answer, self._answer = self._answer, None
        if result.text == answer:  # they have just typed it
            return
        lines = [line for line in result.text.split("\n") if line.strip()]
        if len(lines) > 3:
            lines = [lines[0], f"... {len(lines) - 2} more lines", lines[-1]]
        label = "error" if result.call.problem else ""  # an unreadable call has no line of its own
        self._log(label, "\n".join(_short(line, (4 if result.failed else 1) * (WIDTH - MARGIN)) for line in lines))

    def _consult(self, command: str) -> str:
        # Neither shortened nor wrapped: what they allow is what they saw.
        self._question(command, _entry("run?", [f"$ {line}" for line in _visible(command).split("\n")]))
        if self.rules is not None:
            scopes = f"[{'|'.join(self.rules.scopes)}] " * (len(self.rules.scopes) > 1)
            self._warn(f"To allow it and add a rule, answer:\n/allow {scopes}exact|all|prefix WORDS", "note")
        while True:
            answer = self._read("Allow? y, n, or what to do instead: ")
            word, _, rest = answer.partition(" ")
            if self.rules is None or word.lower() != "/allow":
                return answer
            try:
                rule = parse_rule(rest, command)
                if not rule.covers(command):
                    if rule.kind == "prefix" and not is_simple(command):
                        raise ValueError("A prefix does not cover a command that chains, pipes or substitutes.")
                    raise ValueError(f"A rule added here must cover this command, and `{rule.text}` does not.")
                self.rules.add(rule.kind, rule.text, rule.scope)
            except (ValueError, OSError) as error:
                self._put(_entry("note", _wrapped(f"No rule was added. {error}")))
            else:
                self._put(_entry("note", _wrapped(f"Added the rule [{rule}].")))
                return "y"

    def _log(self, label: str, text: str) -> None:
        (self._worker[1] if self._worker else self.show)(label, text)

    def _warn(self, warning: str, label: str = "warn") -> None:
        if warning and warning not in self._warned:
            self._warned.add(warning)
            self._put(_entry(label, _wrapped(warning)))

    def _question(self, subject: str, entry: str) -> None:
        if self._worker:
            self._put(_entry("worker", _wrapped(f"{self._worker[0]} needs you.")))
        self._put(entry)

    def _put(self, question: str) -> None:
        _print(question)

    def _read(self, prompt: str) -> str:
        try:
            return input(prompt).strip()
        except (EOFError, OSError, RuntimeError, ValueError):  # a closed stdin, or a notebook run by a script
            print()
            raise ToolError(AWAY) from None


class ScriptedUser(User):
    """Gives `answers` in order, then is away. `asked` holds each question and command that was put to it."""

    def __init__(
        self, answers: Iterable[str] = (), *, quiet: bool = False, rules: Rules | None = None, level: str = "default"
    ) -> None:
        super().__init__(quiet=quiet, rules=rules, level=level)
        self._answers = deque([answers] if isinstance(answers, str) else answers)
        self.asked: list[str] = []

    def next_answer(self) -> str:
        """The answer to the last of `asked`."""
        if not self._answers:
            raise ToolError(AWAY)
        return self._answers.popleft()

    def _question(self, subject: str, entry: str) -> None:
        self.asked.append(subject)
        super()._question(subject, entry)

    def _put(self, question: str) -> None:
        if not self.quiet:
            super()._put(question)

    def _read(self, prompt: str) -> str:
        answer = self.next_answer().strip()
        self.show("user", answer)
        return answer


def _print(text: str) -> None:
    """In one write, so that threads do not mix lines. What the terminal's encoding lacks is spelt out."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding) + "\n", end="", flush=True)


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
