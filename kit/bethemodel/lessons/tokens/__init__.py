"""Lesson 5: shorter text is not always cheaper, and a smaller request is not always better."""

import re
import tomllib
from typing import ClassVar

from bethemodel.agent import ToolError, Workspace
from bethemodel.api import Desk
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import InternalTurn as InternalTurn
from bethemodel.core.turn import Turn
from bethemodel.core.turn import internal as internal
from bethemodel.core.turn import internal_turns as internal_turns
from bethemodel.lessons._base.request_text import given_text, tool_results
from bethemodel.lessons._old_feedback import AGAIN, Note, Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons._shared.ferries import ISLANDS, numbers
from bethemodel.lessons.tokens.picture import tokens_against_characters
from bethemodel.render.picture import Picture
from bethemodel.tokens.count import count_text

_TIMES, _FARES = "times.toml", "fares.toml"
_TICKETS = ("adult", "child", "bicycle", "car")

_ENGLISH = "The last boat leaves the north pier at ten."
_JAPANESE = "最終便は十時に北の桟橋を出発します。"
_PAIRS = [
    ("Please check the configuration", "Pls chk th cnfgrtn"),
    ("number of passengers", "nPsngrs"),
    (_ENGLISH, _JAPANESE),
    ("internationalization", "a7f3c9e1"),
    ("the ferry is late", "⛴️⏰"),
    ("Read the file before you change it", "Read the file first"),
    ("Could you possibly run the tests?", "Run the tests."),
    ("maximum_waiting_time_in_seconds", "timeout"),
]


def _sent(play: Play) -> int:
    return sum(turn.tokens.total for turn, _ in play.answered)


def _judge_line(lesson: "Lesson", play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    named, line = numbers(reply.text), lesson._line
    lines = lesson._times.splitlines()
    wanted, again = lines[line - 1], f"{AGAIN} The file is shuffled every time."
    # A read that the model asked for can be counted through, since it knows where the read began.
    was_read = any(wanted in result for result in tool_results(turn))
    shown = was_read or f"{line}: {wanted}" in given_text(turn) or "\n".join(lines[:line]) in given_text(turn)
    if not named:
        return not_yet(
            f"The user got no line number. If the request does not hold one, click Call a tool and get it. {again}"
        )
    if len(named) > 1:
        return not_yet(f"Your answer has {len(named)} numbers in it. Give only the line's. {again}")
    if not shown:
        if wanted in (extract := lesson.extract.splitlines()) and named == {extract.index(wanted) + 1}:
            return not_yet(f"You counted from the top of the extract, but the file starts further up. {again}")
        return not_yet(f"Nothing in the request said where that line is, so that was a guess or a memory. {again}")
    if named != {line}:
        return not_yet(f"It was line {line}. Set `line_numbers` in the call, and you need not count. {again}")
    first = play.answered[0][0].tokens.total
    return passed(
        f"It is line {line}. The first request was an estimated {first:,} tokens. "
        f"Finishing the job took {_sent(play):,}, counting every request."
    )


def _judge_pairs(lesson: "Lesson", answers: object = None) -> Verdict:
    total = len(lesson._pairs)
    if not answers:
        return not_tried(f"Fill in `answers` with {total} letters, one for each pair.")
    letters = re.findall(r"\w", str(answers).upper())
    if len(letters) != total or not set(letters) <= {"A", "B"}:
        return not_yet(f"Give {total} letters, each A or B, in one string.")
    choices = [pair if letter == "A" else pair[::-1] for letter, pair in zip(letters, lesson._pairs, strict=True)]
    if wrong := [n for n, (chosen, other) in enumerate(choices, 1) if count_text(chosen) > count_text(other)]:
        chosen, other = choices[wrong[0] - 1]
        looks = "It has fewer characters, but" if len(chosen) < len(other) else "It is longer, and"
        rest = f"Of the later pairs, {len(wrong) - 1} went wrong too." if wrong[1:] else "The others are right."
        return not_yet(
            f"In pair {wrong[0]} you chose `{chosen}`. {looks} it takes {count_text(chosen)} tokens "
            f"against {count_text(other)}. {rest}"
        )
    longer = sum(min(pair, key=count_text) == max(pair, key=len) for pair in lesson._pairs)
    counts = "".join(f"\n{n}. A {count_text(a)}, B {count_text(b)}" for n, (a, b) in enumerate(lesson._pairs, 1))
    return passed(f"In {longer} of these {total} pairs, the longer text is the cheaper one. In tokens:{counts}")


def _judge_trim(lesson: "Lesson", play: Play) -> Verdict:
    target, source = lesson._islands
    fare = lesson._fares[source]["car"]
    try:
        found = tomllib.loads(lesson.workspace.read(_FARES))
    except (ToolError, OSError, tomllib.TOMLDecodeError):
        return not_yet(f"{_FARES} can no longer be read as TOML. Change only the one number. {AGAIN}")
    spent = f"an estimated {_sent(play):,} input tokens, with a budget of {lesson.budget:,}"
    if found == lesson._fares or not any(reply.calls for _, reply in play.answered):
        if not any(tool.name in ("edit_file", "write_file") for tool in play.answered[-1][0].request.tools):
            return not_yet(f"You trimmed away the tool that changes a file, so the job could not be done. {AGAIN}")
        if fare not in numbers(given_text(play.answered[-1][0])):
            return not_yet(f"No request held the car fare to {source}, and the job is not done. Send more. {AGAIN}")
        if any(call.name == "edit_file" for _, reply in play.answered for call in reply.calls):
            return not_yet(
                f"Your edit left {_FARES} as it was. The play cell's output shows what the tool said. `old` must be "
                f"text that is in the file exactly once, such as the car fare to {target}. {AGAIN}"
            )
        return not_yet(f"You had the fare and the tool, but no call of yours changed {_FARES}. {AGAIN}")
    if found != lesson._fares | {target: lesson._fares[target] | {"car": fare}}:
        if any(found == lesson._fares | {target: lesson._fares[target] | {"car": old}} for old in lesson._past_fares):
            return not_yet(f"That fare came from an earlier try. The fares change on every run. {AGAIN}")
        return not_yet(f"The car fare to {target} should now be {fare}, with nothing else changed. {AGAIN}")
    writing = (turn for turn, reply in play.answered if any(fare in numbers(call.arguments) for call in reply.calls))
    if (turn := next(writing, None)) and fare not in numbers(given_text(turn)):
        return not_yet(f"You wrote {fare}, which was nowhere in that request. A model has nothing else. {AGAIN}")
    if _sent(play) > lesson.budget:
        if sum(turn.tokens.total for turn, _ in play.answered[:2]) <= lesson.budget:
            return not_yet(
                f"Solved, but it took {spent}. Your first two requests fitted, but there were {len(play.answered)}, "
                f"and each sent everything again. Edit at once, and let the tool's result be your check. {AGAIN}"
            )
        tools = sum(turn.tokens.tools for turn, _ in play.answered)
        return not_yet(
            f"Solved, but it took {spent}. Tool definitions were {tools:,} of them. Trim `tools` and `attach`. {AGAIN}"
        )
    return passed(f"Solved in {spent}.")


def _find_line(turn: Turn) -> None:
    island = re.findall(r"last boat to (\w+)", turn.text())[0]
    if found := re.search(rf"\d+: \[{island}\]\n.*\n(\d+): last", turn.text()):
        turn.reply(f"Line {found[1]}.")
    else:
        turn.reply(calls=[ToolCall("read_file", {"path": _TIMES, "line_numbers": True})])


def _copy_fare(turn: Turn) -> None:
    text = given_text(turn)
    islands = re.findall(r"car fare to (\w+)", text)[:2]
    old, new = (re.search(rf"\[{island}\]\n(?:.+\n){{3}}car = (\d+)", text) for island in islands)
    if f"Edited {_FARES}" in text:
        turn.reply("Done.")
    elif old and new and turn.request.tool("edit_file"):
        turn.reply(calls=[ToolCall("edit_file", {"path": _FARES, "old": old[1], "new": new[1]})])
    elif turn.request.tool("read_file") and not turn.tokens.results:
        turn.reply(calls=[ToolCall("read_file", {"path": _FARES})])
    else:
        turn.reply("I cannot do that with what I was sent.")


def _new_times(lesson: "Lesson") -> None:
    draw, sections = lesson._random, []
    islands = draw.sample(ISLANDS, 10)
    for island, minute in zip(islands, draw.sample(range(60), 10), strict=True):
        first, last = f"0{draw.randint(5, 9)}:{draw.randrange(60):02}", f"{draw.randint(19, 23)}:{minute:02}"
        sections.append(f'[{island}]\nfirst = "{first}"\nlast = "{last}"\npier = "{draw.choice(["north", "south"])}"\n')
    place = draw.choice([place for place in range(3, 10) if 5 * place + 3 != lesson._line])
    lesson._times, lesson._line = "\n".join(sections), 5 * place + 3
    lesson.workspace.path(_TIMES).write_text(lesson._times, encoding="utf-8")
    lesson.question = f"Which line of {_TIMES} sets the last boat to {islands[place]}? Give its number."
    lesson.span = (lesson._line - 7, lesson._line + 1)
    lesson.extract = lesson.workspace.read_file(_TIMES, *lesson.span)


def _new_fares(lesson: "Lesson") -> None:
    """The islands keep their lines, so a range can be chosen beforehand. No two fares match, so edits are short."""
    if lesson._fares:
        lesson._past_fares = [*lesson._past_fares[-99:], lesson._fares[lesson._islands[1]]["car"]]
    unused = [fare for fare in range(100, 1000) if fare not in lesson._past_fares]
    drawn = iter(lesson._random.sample(unused, len(ISLANDS) * len(_TICKETS)))
    lesson._fares = {island: {ticket: next(drawn) for ticket in _TICKETS} for island in lesson._order}
    sections = [
        f"[{island}]\n" + "".join(f"{ticket} = {fare}\n" for ticket, fare in fares.items())
        for island, fares in lesson._fares.items()
    ]
    lesson.workspace.path(_FARES).write_text("\n".join(sections), encoding="utf-8")


class Lesson(BaseLesson):
    """`question` comes with `extract`, the lines `span` of a file in `workspace`. `task` must fit in `budget`."""

    NAME = "05_tokens"
    BELIEF = "Shorter text is cheaper, and less is better."
    EXERCISES: ClassVar = {
        "line": Exercise(
            _judge_line,
            [
                "Does anything in the request say where in the file the extract starts?",
                f"Click Call a tool, and call `read_file` on {_TIMES} with `line_numbers` set. Then give the number.",
            ],
            _find_line,
            _new_times,
        ),
        "pairs": Exercise(
            _judge_pairs,
            [
                "Common English words are one token each, however long. Rare spellings are cut into scraps.",
                'You may measure: `lesson.count("some text")`.',
            ],
        ),
        "trim": Exercise(
            _judge_trim,
            [
                "Which tools does this job need? Every other definition is sent on every turn for nothing.",
                "Attach two ranges, one for each island, each from its name down to its `car` line.",
                "Keep `edit_file`. At the desk, call it with one fare as `old` and the other as `new`. Then say so.",
            ],
            _copy_fare,
            _new_fares,
        ),
    }

    question: str
    span: tuple[int, int]
    extract: str

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        draw = self._random
        self._pairs = [draw.sample(pair, 2) for pair in draw.sample(_PAIRS, 6)]
        self._order, self._islands = draw.sample(ISLANDS, len(ISLANDS)), draw.sample(ISLANDS, 2)
        self._times, self._line = "", 0
        self._fares: dict[str, dict[str, int]] = {}
        self._past_fares: list[int] = []
        self.workspace = Workspace()
        self.task = "In {}, make the car fare to {} equal the car fare to {}.".format(_FARES, *self._islands)
        self.budget = 750
        _new_times(self)
        _new_fares(self)

    def count(self, text: str) -> int:
        """An estimate of the tokens in a text."""
        return count_text(text)

    def pairs(self) -> Note:
        listed = "".join(f"\n{number}. A `{a}`\n    B `{b}`" for number, (a, b) in enumerate(self._pairs, 1))
        return Note("Which takes fewer tokens, A or B?", listed)

    def picture(self) -> Picture | Verdict:
        """Tokens against characters, for the texts of the first exercise and a few others."""
        if not (answered := self._plays.get("line", Play()).answered):
            return not_tried("The picture is drawn from your own turns, so play the first exercise first.")
        items = answered[-1][0].request.items
        own = {
            "The instructions": [item.text for item in items if item.part == "instructions"],
            "Question and extract": [item.text for item in items if item.role == "user"],
            "What you read": [item.text for item in items if item.kind == "result"],
            "Your calls": [call.arguments for _, reply in answered for call in reply.calls],
            "Your answer": [answered[-1][1].text],
        }
        samples = {"English sentence": _ENGLISH, "Japanese sentence": _JAPANESE, "A commit id": "9f2c41e7ab03d58e6c17"}
        return tokens_against_characters({name: "\n".join(texts) for name, texts in own.items()}, samples)
