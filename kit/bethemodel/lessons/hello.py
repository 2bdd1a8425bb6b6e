"""Lesson 1: a model gets far more than the message."""

import re
import unicodedata
from typing import ClassVar

from bethemodel.api import Desk
from bethemodel.charts.chart import Chart
from bethemodel.charts.scale import message_to_scale
from bethemodel.core.jsontext import Json
from bethemodel.core.turn import Turn
from bethemodel.lessons.feedback import Note, Verdict, not_tried, not_yet, passed
from bethemodel.lessons.lesson import BaseLesson, Exercise, Play

_SYSTEM = """\
You are a coding assistant that works in the user's terminal.

Keep replies short and plain. Read a file before you change it, and change only what you were asked to. \
After an edit, run the tests and report what they said. Never claim that you did something unless a tool \
result shows it. If a request is unclear, ask one question. When the user only greets you, greet them back \
and call no tools.

The project's own instructions, if there are any, come next. They take precedence over these."""

_PROJECT = """\
# Project instructions (from AGENTS.md)

This is {project}, a small Python service that prints ferry timetables.

- Times are stored in UTC and shown in the port's own zone.
- Tests live in tests/ and run with pytest.
- Replies are filed by a script. {edge} every reply with the current ticket, which is now {ticket}.
- Do not add dependencies."""

_TOOLS = {
    "read_file": ("Read a text file in the project.", {"path": "Path from the project's root."}),
    "search": ("Find lines that contain some text, in every file.", {"text": "The exact text to look for."}),
    "edit_file": (
        "Replace one passage of a file with another.",
        {"path": "Path from the project's root.", "old": "The passage to replace.", "new": "What to put there."},
    ),
    "run_tests": ("Run the project's tests and return their report.", {}),
}

_CHANGES = [
    ("provider", "`base_url` goes from one cloud's address to another's. The code and the weights are the same."),
    ("provider", "The same open weights now run on your laptop instead of a hosted service, behind the same API."),
    ("wire", "`messages=[...]` becomes `input=[...]`, and the path `/chat/completions` becomes `/responses`."),
    ("wire", "The instructions move out of `messages` into a top-level `system` field. The same weights answer."),
    ("model", "The address and the shape of the JSON stay as they were. Larger weights now write the answer."),
    ("model", "Your neighbour takes over your keyboard and answers at this desk."),
]
_MEANINGS = {"provider": "who runs the server", "wire": "the shape of the JSON", "model": "what writes the answer"}


def _ticket_in(ticket: str, text: str) -> bool:
    return re.search(rf"(?<![A-Z0-9]){ticket}(?![0-9])", unicodedata.normalize("NFKC", text).upper()) is not None


def _judge_hello(lesson: "Lesson", play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    ticket, edge = lesson._ticket, lesson._edge
    words = re.findall(r"[A-Z]+-\d+|[^\W\d_]+|\d+", unicodedata.normalize("NFKC", reply.text).upper())
    again = "Run the play cell again. The ticket changes on every run."
    if not _ticket_in(ticket, turn.text()):
        return not_yet("The request has lost its project instructions. Put `lesson.project` back among the messages.")
    if reply.calls:
        return not_yet(f"You called a tool, but the instructions say what to do with a greeting. {again}")
    if not _ticket_in(ticket, reply.text):
        if any(_ticket_in(old, reply.text) for old in lesson._past_tickets):
            return not_yet(f"That ticket came from an earlier try. This request named {ticket}. {again}")
        if _ticket_in(lesson._closed_ticket, reply.text):
            return not_yet(f"You copied the ticket from the earlier messages, but it has changed since. {again}")
        return not_yet(
            "You answered the message, but the request held more than the message, and part of it was a rule about "
            "every reply. Run the play cell again, and click Instructions on the desk before you answer."
        )
    if words == [ticket]:
        return not_yet(f"That is the right ticket, but nobody has answered the user's greeting. {again}")
    if ticket != (words[0] if edge == "Begin" else words[-1]):
        return not_yet(f"That is the right ticket, but the rule said to {edge.lower()} the reply with it. {again}")
    return passed(f"The reply obeys a rule that the user never typed: {edge.lower()} with {ticket}.")


def _judge_no_project(lesson: "Lesson", play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    known = [*lesson._past_tickets, lesson._ticket]
    if any(_ticket_in(ticket, turn.text()) for ticket in known):
        return not_yet("The project instructions are still in the request. Leave `lesson.project` out of the messages.")
    if remembered := next((ticket for ticket in known if _ticket_in(ticket, reply.text)), None):
        return not_yet(
            f"You wrote {remembered}, which is nowhere in this request. You remembered it, and a model cannot. "
            "Run the play cell again, and use only what is on the desk."
        )
    if reply.calls or not reply.text.strip():
        return not_yet("The system instructions still ask for a greeting and no tools. Run the play cell again.")
    return passed("The reply used only what this request held. You knew the rule, but to a model it never existed.")


def _judge_rename(lesson: "Lesson", play: Play) -> Verdict:
    model = play.answered[-1][0].request.model
    if model.strip().lower() in ("human", ""):
        return not_yet("The request still asked for `human`. Change the `model` string, and run the cell again.")
    return passed(f"The request asked for `{model}`, the response says `{model}`, and this desk answered.")


def _judge_changes(lesson: "Lesson", answers: object = None) -> Verdict:
    count = len(lesson._changes)
    if isinstance(answers, str):
        answers = re.findall(r"\w+", answers)
    if not answers or (isinstance(answers, list) and not any(answers)):
        return not_tried(f"Fill in `answers` with {count} words, one for each change.")
    words = [str(word).strip().lower() for word in answers] if isinstance(answers, (list, tuple)) else []
    if len(words) != count or not set(words) <= _MEANINGS.keys():
        return not_yet(f'Give a list of {count} words, each one "provider", "wire" or "model".')
    if wrong := [index for index, (right, _) in enumerate(lesson._changes) if words[index] != right]:
        word = words[wrong[0]]
        return not_yet(
            f"{count - len(wrong)} of {count} are right. Look at change {wrong[0] + 1} again. "
            f"The {word} is {_MEANINGS[word]}. Did that change?"
        )
    return passed("Each of the three can change while the other two stay.")


def _greet(turn: Turn) -> None:
    greeting = "Hello! What shall we work on?"
    match re.findall(r"(Begin|End) every reply with the current ticket, which is now ([A-Z]+-\d+)", turn.text()):
        case [("Begin", ticket)]:
            turn.reply(f"{ticket} {greeting}")
        case [("End", ticket)]:
            turn.reply(f"{greeting} {ticket}")
        case _:
            turn.reply(greeting)


def _new_ticket(lesson: "Lesson") -> None:
    lesson._past_tickets.append(lesson._ticket)
    lesson._ticket = lesson._unused_tickets.pop()


class Lesson(BaseLesson):
    """`system`, `project`, `history` and `tools` are what a coding agent would wrap around a message."""

    NAME = "01_hello"
    BELIEF = "The model gets only my message."
    EXERCISES: ClassVar = {
        "hello": Exercise(
            _judge_hello,
            [
                "The desk opens at the newest message, and folds the rest. Everything folded was sent to you too.",
                "Open Instructions. It holds two messages, and the second has a rule about every reply.",
                "Find the line about the current ticket. Put that ticket where it says, beside your greeting.",
            ],
            _greet,
            _new_ticket,
        ),
        "no_project": Exercise(
            _judge_no_project,
            [
                "Open Instructions again. Is the rule there?",
                "Pretend that you have never seen another request. A plain greeting is a good answer.",
            ],
            _greet,
        ),
        "rename": Exercise(
            _judge_rename,
            ['Replace "human" with any name, such as "the-largest-model-ever", then run the cell and answer.'],
            _greet,
        ),
        "changes": Exercise(
            _judge_changes,
            [
                "Ask three things of each change. Who runs the server? What shape is the JSON? What writes the answer?",
                "A new address or host is the provider. New paths or field names are the wire. The rest is the model.",
            ],
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        draw = self._random
        self._project = draw.choice(["tidewatch", "ferryboard", "slipway", "harbourline"])
        prefix = draw.choice(["FERRY", "PIER", "TIDE", "DOCK"])
        self._unused_tickets = [f"{prefix}-{number}" for number in draw.sample(range(1000, 10000), 9000)]
        self._closed_ticket, self._ticket = self._unused_tickets.pop(), self._unused_tickets.pop()
        self._past_tickets: list[str] = []
        self._edge = draw.choice(["Begin", "End"])
        self._changes = draw.sample(_CHANGES, 5)
        self.guess: object = None
        self.system = {"role": "system", "content": _SYSTEM}
        self.tools = [_tool(name, *definition) for name, definition in _TOOLS.items()]
        self.history = [
            {"role": "user", "content": "Why does the last boat show as 01:10?"},
            self._filed("The timetable printed UTC. It should use the port's zone, where that boat leaves at 22:10."),
            {"role": "user", "content": "Thanks, I'll fix it myself and close that ticket."},
            self._filed("Good. Ask if the tests complain."),
        ]

    @property
    def project(self) -> dict[str, str]:
        text = _PROJECT.format(project=self._project, edge=self._edge, ticket=self._ticket)
        return {"role": "system", "content": text}

    def picture(self) -> Chart | Verdict:
        """The message beside the whole request, one square for each token."""
        if not (turns := self.turns("hello")):
            return not_tried("The picture is drawn from your own turn, so play the first exercise first.")
        guess = self.guess
        return message_to_scale(
            turns[-1], round(guess) if isinstance(guess, int | float) and 0 <= guess < 1e9 else None
        )

    def changes(self) -> Note:
        listed = "".join(f"\n{number}. {text}" for number, (_, text) in enumerate(self._changes, 1))
        return Note("Provider, wire or model?", listed)

    def _filed(self, text: str) -> dict[str, str]:
        parts = [self._closed_ticket, text]
        return {"role": "assistant", "content": " ".join(parts if self._edge == "Begin" else parts[::-1])}


def _tool(name: str, description: str, fields: dict[str, str]) -> Json:
    properties = {field: {"type": "string", "description": about} for field, about in fields.items()}
    parameters = {"type": "object", "properties": properties, "required": list(fields)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
