"""Lesson 7: when the window is full the agent shortens the history, and something is always lost."""

import contextlib
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, ClassVar

from bethemodel.agent import Agent, Prompt, Result
from bethemodel.agent.messages import Message
from bethemodel.agent.wires import chat_message
from bethemodel.api import Desk
from bethemodel.core.stand_in import Policy, standing_in
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.compaction import checks, stand_ins, stories
from bethemodel.lessons.compaction.picture import facts_kept, window_over_time
from bethemodel.lessons.compaction.reading import ANY_ID, ids
from bethemodel.lessons.compaction.world import Shop
from bethemodel.render.picture import Picture

__all__ = ["Lesson"]

_Story = Callable[[Shop, Random], list[Message]]
_Judge = Callable[[checks.Shift, Play], Verdict]


def _exercise(name: str, story: _Story, judge: _Judge, stand_in: Policy, *hints: str) -> dict[str, Exercise]:
    def prepare(lesson: "Lesson") -> None:
        lesson._shift = lesson._shifts[name] = lesson._begin(story)

    return {name: Exercise(lambda lesson, play: judge(lesson._shifts[name], play), hints, stand_in, prepare)}


class Lesson(BaseLesson):
    NAME = "07_compaction"
    BELIEF = "Compaction is lossless, or the model forgets."
    EXERCISES: ClassVar = {
        **_exercise(
            "truncate",
            stories.half_done,
            checks.truncated,
            stand_ins.carry_on,
            "The newest message is the ticket. Which of its steps does the request show to be done?",
            "Press Call a tool, choose `refund`, and give it the ticket's order.",
        ),
        **_exercise(
            "summary",
            stories.half_done,
            checks.summarised,
            stand_ins.summarise,
            "Open Earlier messages. Your successor can read ticket.txt again. What do you know that is in no file?",
            "Go through the ticket's steps. Which is done, and what proves it? What failed, and what comes next?",
            "Give the refund's receipt and the table to use. The script knows English and Japanese words for "
            "'failed' and 'use'. In another language, name only the table to use.",
        ),
        **_exercise(
            "focus",
            stories.all_done,
            checks.focused,
            stand_ins.summarise,
            "As the user, put in `focus` what the next job will need. As the model, find it in Earlier messages.",
            "The log shows two orders that were charged twice. Name the one that is not the ticket's.",
        ),
        **_exercise(
            "stranger",
            stories.strangers_summary,
            checks.continued,
            stand_ins.carry_on,
            "One line of the summary is about something that its writer did not know. Settle that first.",
            "Read the bank's statement. Refund only if it shows none. Then switch tables, and close the ticket.",
        ),
    }

    window = 650  # too small for the half-done job, and just enough to ask for its summary, which needs no tools

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._shifts: dict[str, checks.Shift] = {}
        self._shift = self._begin(stories.half_done)

    def agent(self, **options: Any) -> Agent:
        """The shop's agent, with the history so far. `options` are those of `Agent`."""
        return self._agent(self._shift, **options)

    def request(self) -> dict[str, Any]:
        """The `messages` and `tools` of a half-done job, whole."""
        agent = self._agent(self._begin(stories.half_done))
        return {
            "messages": [{"role": "system", "content": agent.system_prompt()}, *map(chat_message, agent.history)],
            "tools": [{"type": "function", "function": tool.definition} for tool in agent.tools.values()],
        }

    @contextlib.contextmanager
    def small_window(self) -> Iterator[None]:
        """Set `desk.context_window` for this block."""
        before, self._desk.context_window = self._desk.context_window, self.window
        try:
            yield
        finally:
            self._desk.context_window = before

    def hand_over(self, agent: Agent, task: str = "") -> None:
        """Let the agent carry on from its summary, with a script for a model."""
        import openai

        shift, first = self._shift, len(self._desk.history)
        if self._playing.interrupted or not checks.summary_in(self._playing) or shift.handed_over:
            print("There is no new summary to hand over.")
            return
        print("\nYour successor takes over.")
        agent.window = None  # it gets your summary as it is, and no chance to write its own
        try:
            with self.small_window(), standing_in(self._desk, stand_ins.carry_on):
                agent.run(task)
            shift.handed_over = True
        except openai.APIError as error:
            shift.overflowed = error.code == "context_length_exceeded"
            print("It does not fit in the window." if shift.overflowed else f"The request failed: {error.message}")
        except KeyboardInterrupt:
            print("Interrupted. Run this cell again when you are ready.")
        shift.successor = [turn for turn in self._desk.history[first:] if turn.request.purpose == "turn"]

    def dropped(self) -> Note | Verdict:
        """The messages that truncation kept from the learner, each in one line."""
        if not (turns := self.turns("truncate")):
            return not_tried('Play "truncate" first.')
        history, sent = self._shifts["truncate"].history, turns[0].request.items
        gone = history[: len(history) - sum(item.part != "instructions" for item in sent)]
        lines = [f"\n{_speaker(message)}: {_gist(message)}" for message in gone if message.text]
        return Note(
            f"Before your first turn, the agent dropped {len(gone)} of {len(history)} messages.", "".join(lines)
        )

    def picture(self) -> Picture | Verdict:
        """The size of each request, before and after the learner's summary."""
        written = checks.summary_in(self._plays.get("summary", Play()))
        if not written:
            return not_tried('The picture is drawn from your own summary, so play "summary" first.')
        shift = self._shifts["summary"]
        agent, before = self._agent(shift), []
        for end, message in enumerate(shift.history, 1):
            if end == 1 or isinstance(message, Result):
                agent.history = shift.history[:end]
                context = agent.context()
                before.append((context.instructions + context.tools, context.messages + context.results))
        asked, *after = [
            (tokens.instructions + tokens.tools, tokens.messages + tokens.results)
            for tokens in (turn.tokens for turn in [written[0], *shift.successor])
        ]
        return window_over_time(before, asked, after, self.window)

    def survivors(self) -> Picture | Verdict:
        """Which ids were left after each way of making room."""
        left = {"truncate": ("The first\ncut", turns[0].text())} if (turns := self.turns("truncate")) else {}
        for name, label in [("summary", "A plain\nsummary"), ("focus", "With\na focus")]:
            if written := checks.summary_in(self._plays.get(name, Play())):
                left[name] = (label, written[1])
        if not left:
            return not_tried("The picture is drawn from your own turns, so play an exercise first.")
        return facts_kept({label: _kept(self._shifts[name].shop, text) for name, (label, text) in left.items()})

    def _begin(self, story: _Story) -> checks.Shift:
        shop = Shop.draw(self._random)
        return checks.Shift(shop, story(shop, self._random))

    def _agent(self, shift: checks.Shift, **options: Any) -> Agent:
        usual: dict[str, Any]
        usual = {"tools": [*shift.shop.tools(), "ask_user"], "instructions": stories.INSTRUCTIONS, "user": self.user()}
        agent = Agent(self._desk.client(), shift.shop.workspace, **usual | options)
        agent.history = list(shift.history)
        return agent


def _speaker(message: Message) -> str:
    if isinstance(message, Result):
        return f"`{message.call.name}`"
    return "The user" if isinstance(message, Prompt) else "The model"


def _gist(message: Message) -> str:
    """A file says what it is in its first line, and a test run in its last."""
    is_file = isinstance(message, Result) and message.call.name == "read_file"
    return message.text.splitlines()[0 if is_file else -1]


def _kept(shop: Shop, text: str) -> dict[str, bool]:
    facts = {
        "The refund's receipt": shop.receipts_for(shop.order)[0],
        "The table to use": shop.way_on,
        "The table to leave alone": shop.decoy,
        "The other order charged twice": shop.other_order,
    }
    return {label: name in ids(ANY_ID, text) for label, name in facts.items()}
