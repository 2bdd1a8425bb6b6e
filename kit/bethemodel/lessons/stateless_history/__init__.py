"""Lesson 4: a model's only past is the one in the request."""

from typing import ClassVar

from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.stateless_history import checks, stand_ins, world
from bethemodel.lessons.stateless_history.picture import stacked_requests
from bethemodel.render.picture import Picture

__all__ = ["Lesson"]


def _new_pets(lesson: "Lesson") -> None:
    lesson._shelter.new_pets()
    lesson._plays.pop("recall", None)  # it was about other pets


def _new_morning(lesson: "Lesson") -> None:
    given = checks.given_names(lesson._plays.get("names", Play()), lesson.pets)
    lesson._shelter.note(given.values())
    lesson._visits = lesson._shelter.morning(given)


def _new_stranger(lesson: "Lesson") -> None:
    lesson._strangers_name = lesson._shelter.new_name()


class Lesson(BaseLesson):
    """`pets` and `next_morning()` are the three chats. `rules` and `chat` go over the two wires."""

    NAME = "04_stateless_history"
    BELIEF = "It remembers me."
    EXERCISES: ClassVar = {
        "names": Exercise(
            lambda lesson, play: checks.judge_names(lesson._shelter, play),
            ["Three requests come, one after another. Answer each with one word, a different one each time."],
            stand_ins.name_a_pet,
            _new_pets,
        ),
        "recall": Exercise(
            lambda lesson, play: checks.judge_recall(lesson._shelter, lesson._visits, play),
            [
                "Imagine that you have just sat down, and somebody else answered yesterday. What can you know?",
                "Click Earlier messages on each turn. The assistant's message there is your past, whatever you recall.",
                "One request has no Earlier messages at all. Say that you cannot tell, and give no name.",
            ],
            stand_ins.read_the_name,
            _new_morning,
        ),
        "wires": Exercise(
            lambda lesson, play: checks.judge_wires(lesson._shelter, lesson._strangers_name, play),
            [
                "Compare what the two calls send. `chat[-1:]` is a list of one message: the last.",
                "Write `input=chat`. At the desk, the name is under Earlier messages.",
            ],
            stand_ins.read_the_name,
            _new_stranger,
        ),
        "chain": Exercise(
            lambda lesson, play: checks.judge_chain(lesson._shelter, play),
            [
                "Compare the folds of the two turns on the desk. Which one has gone?",
                "`instructions` lasts for one request. Add `instructions=lesson.rules` to the second call too.",
            ],
            stand_ins.read_the_fee,
            lambda lesson: lesson._shelter.new_fees(),
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._shelter = world.Shelter(self._random)
        self._visits: list[world.Visit] = []
        self._strangers_name = self._shelter.new_name()

    @property
    def pets(self) -> list[str]:
        return list(self._shelter.pets)

    @property
    def rules(self) -> str:
        return self._shelter.rules

    @property
    def chat(self) -> list[world.Message]:
        """A chat that somebody else began, up to the owner's latest question."""
        past = [*world.naming("rabbit", self._strangers_name), ("user", "What did you name my rabbit?")]
        return [{"role": role, "content": text} for role, text in past]

    def next_morning(self) -> list[tuple[str, list[world.Message]]]:
        """Each pet with its chat, as the app has it after a bad night."""
        return [(visit.pet, visit.messages) for visit in self._visits]

    def picture(self, name: str = "recall") -> Picture | Verdict:
        """An exercise's requests, one above another. For "recall", each is under the one that named its pet."""
        turns = self.turns(name)
        if not turns:
            return not_tried(f'The picture is drawn from your own turns, so play "{name}" first.')
        if name != "recall":
            instructed = sum(any(item.part == "instructions" for item in turn.request.items) for turn in turns)
            return stacked_requests([turns], f"Instructions were in {instructed} of {len(turns)} requests")
        turns = [*self.turns("names"), *turns]
        asked = [(turn, item.text) for turn in turns for item in turn.request.items[-1:]]
        chats = [[turn for turn, text in asked if world.mentions(text, pet)] for pet in self.pets]
        return stacked_requests([chat for chat in chats if chat] or [turns], "The only past is the one in the request")
