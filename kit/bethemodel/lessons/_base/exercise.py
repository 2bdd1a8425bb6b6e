"""An exercise: `setup` draws a world, the learner plays in it, and `judge` is given that world and the play."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from bethemodel.core.reply import Reply
from bethemodel.core.stand_in import Policy
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import N_
from bethemodel.lessons._base.calls import CallRecord, calls_in_replies
from bethemodel.lessons._base.feedback import Verdict


class World:
    """The facts of one try at an exercise, and what the try did to them. Each lesson has its own subclasses."""

    # What the agent's user answers, in order, while the stand-in plays the model.
    user_answers: Sequence[str] = ()

    def capture(self) -> None:
        """Keep what the play left behind, such as a folder's files, before the next play replaces it.

        It is called once, when the play cell ends, even if the cell raised or was interrupted.
        """

    def was_tried_without_turns(self) -> bool:
        """Say whether a play that sent no request should still be judged, because sending none can be the mistake."""
        return False


@dataclass
class Play:
    """One try at an exercise: a run of its play cell, or the answers that were passed to `check`."""

    world: World
    turns: list[Turn] = field(default_factory=list)
    answers: tuple[Any, ...] = ()
    by_stand_in: bool = False
    interrupted: bool = False
    taken_over: set[int] = field(default_factory=set)  # the numbers of the turns that the learner was spared
    # For a judge that compares: the latest play of each of the lesson's exercises, by name.
    all_plays: Mapping[str, "Play"] = field(default_factory=dict, repr=False)
    # What the notebook has assigned to the lesson's `assignable` properties, by name.
    assigned: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def answered(self) -> list[tuple[Turn, Reply]]:
        """Each turn that got a reply, with that reply."""
        outcomes = [(turn, internal(turn).outcome) for turn in self.turns]
        return [(turn, outcome) for turn, outcome in outcomes if isinstance(outcome, Reply)]

    @property
    def calls(self) -> list[CallRecord]:
        """Each tool call in the replies, oldest first, with its result."""
        return calls_in_replies(self.answered, self.turns)

    @property
    def answer(self) -> Any:
        """The first thing that the learner passed to `check`, or None."""
        return self.answers[0] if self.answers else None


SettingT = TypeVar("SettingT")
WorldT = TypeVar("WorldT", bound=World)


@dataclass(frozen=True, kw_only=True)
class Exercise(Generic[SettingT, WorldT]):
    """One thing for the learner to do.

    `setup` draws a world from the random source. It is also given the lesson's setting, which holds what outlasts a
    play, such as the workspace. `hints` are marked with `N_`, and each tells more than the last.

    With a `stand_in`, the exercise is played at the desk, in a new world each time. With none, it is answered in a
    cell, and keeps its first world so that the question does not change under the learner.

    `takes_over` says of a turn whether it only repeats a move that the learner has already made. The stand-in answers
    those even when the learner plays, so that their own turns go to what is new.
    """

    setup: Callable[[random.Random, SettingT], WorldT]
    judge: Callable[[WorldT, Play], Verdict]
    hints: Sequence[str] = ()
    stand_in: Policy | None = None
    takes_over: Callable[[Turn], bool] | None = None
    how_to_start: str = N_('Run the cell with `lesson.play("{name}")`, and answer at the desk.')
    learner_is_user: bool = False  # the learner answers as the agent's user, so the stand-in is always the model
    retired: bool = False  # only older copies of the notebook have it, so the map of the course does not count it
