"""What every lesson can do: play an exercise, check it, give hints, and let the stand-in show the way."""

import contextlib
import os
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from bethemodel.api import Desk
from bethemodel.core.reply import Reply
from bethemodel.core.stand_in import Policy, standing_in
from bethemodel.core.turn import Turn, internal
from bethemodel.lessons import progress
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried, not_yet, passed

if TYPE_CHECKING:
    from bethemodel.agent import User


@dataclass
class Play:
    """One run of a play cell."""

    turns: list[Turn] = field(default_factory=list)
    by_stand_in: bool = False
    interrupted: bool = False
    user_says: Sequence[str] = ()

    @property
    def answered(self) -> list[tuple[Turn, Reply]]:
        return [(turn, reply) for turn in self.turns if isinstance(reply := internal(turn).outcome, Reply)]


@dataclass(frozen=True)
class Exercise:
    """With a `stand_in`, it is played at the desk, and `judge` is given the lesson and the `Play`.

    Without one, it is answered in a cell. Either way `judge` also gets whatever the learner passed to `check`.
    `prepare` resets the world and draws new facts before each play. While the stand-in plays the model, `user_says`
    are the answers of the agent's user.
    """

    judge: Callable[..., Verdict]
    hints: Sequence[str]
    stand_in: Policy | None = None
    prepare: Callable[[Any], None] | None = None
    user_says: Sequence[str] = ()


class BaseLesson:
    NAME: ClassVar[str]
    BELIEF: ClassVar[str]  # the misconception that the lesson breaks
    EXERCISES: ClassVar[Mapping[str, Exercise]]

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        """Facts are drawn anew for each run, unless `seed` or BETHEMODEL_SEED fixes them."""
        self._desk = desk
        self._random = random.Random(os.environ.get("BETHEMODEL_SEED") if seed is None else seed)
        self._plays: dict[str, Play] = {}
        self._playing = Play()  # the latest one
        self._hints_given: Counter[str] = Counter()
        self._watching: dict[str, float] = {}

    def __repr__(self) -> str:
        return f"<Lesson {self.NAME}: {', '.join(self.EXERCISES)}>"

    @contextlib.contextmanager
    def play(self, name: str) -> Iterator[None]:
        """Count the turns of this block as one try at an exercise. It can be interrupted and run again."""
        import openai

        exercise, inbox = self._exercise(name), self._desk.inbox
        before = {(turn.number, turn.attempts) for turn in inbox.turns()}
        play = self._plays[name] = Play(by_stand_in=name in self._watching, user_says=exercise.user_says)
        pause, self._playing = self._watching.pop(name, 0), play
        if exercise.prepare:
            exercise.prepare(self)
        try:
            with contextlib.ExitStack() as stack:
                if play.by_stand_in and exercise.stand_in:
                    print("The stand-in is answering.")
                    stack.enter_context(standing_in(self._desk, exercise.stand_in, pause))
                yield
        except KeyboardInterrupt:
            play.interrupted = True
            print("Interrupted. Run this cell again when you are ready.")
        except NameError as error:
            print(f"Not tried: {error}. Check its spelling, or run the cell that defines it, and then this one again.")
        except openai.APIConnectionError:
            print("The connection to the desk was lost. If the desk has stopped, run the first cell again.")
        except openai.APIError as error:
            print(f"The SDK raised {type(error).__name__}: {error.message}")
        finally:
            new = (turn for turn in inbox.turns() if (turn.number, turn.attempts) not in before)
            play.turns = [turn.public for turn in new if turn.request.purpose != "rewind"]
        if pause:
            for turn, reply in play.answered:
                calls = [f"{call.name}({call.arguments})" for call in reply.calls]
                print(f"In turn {turn.number} the stand-in sent:", *filter(None, [reply.text, *calls]), sep="\n  ")

    def check(self, name: str, *answers: Any) -> Verdict:
        """Judge the latest try at an exercise."""
        if (exercise := self.EXERCISES.get(name)) is None:
            return not_tried(self._unknown(name))
        if exercise.stand_in is None:
            return self._recorded(name, exercise.judge(self, *answers))
        play = self._plays.get(name)
        if play is None or not play.turns:
            return not_tried(f'Run the cell with `lesson.play("{name}")`, and answer at the desk.')
        if play.interrupted:
            return not_yet("The play cell was interrupted before the end. Run it again.")
        if not play.answered:
            return not_yet("The request got an error or no answer at all. Run the play cell again, and send a reply.")
        verdict = exercise.judge(self, play, *answers)
        if play.by_stand_in and verdict.status == "passed":
            return passed(f"{verdict.message}\nThat was the stand-in. Run the play cell again to do it yourself.")
        return self._recorded(name, verdict)

    def hint(self, name: str) -> Note:
        """The next hint. Each call tells a little more."""
        if (exercise := self.EXERCISES.get(name)) is None:
            return Note("No hint.", self._unknown(name))
        total = len(exercise.hints)
        step = self._hints_given[name] = min(self._hints_given[name] + 1, total)
        if step < total:
            onward = "\nRun this again for another."
        elif exercise.stand_in:
            onward = f'\nStill stuck? Run `lesson.watch("{name}")`, then the play cell: a script will stand in for you.'
        else:
            onward = ""
        return Note(f"Hint {step} of {total}.", exercise.hints[step - 1] + onward)

    def watch(self, name: str, pause: float = 3) -> Note:
        """Let the stand-in answer the next play of this exercise, taking `pause` seconds over each turn."""
        if (exercise := self.EXERCISES.get(name)) is None:
            return Note("No stand-in.", self._unknown(name))
        if exercise.stand_in is None:
            return Note("No stand-in.", f'This one is answered in a cell. Try `lesson.hint("{name}")`.')
        self._watching[name] = pause
        return Note("Ready.", "Now run the play cell. A script, the stand-in, will answer in your place.")

    def user(self) -> "User":
        """The seat of the agent's user in this play: the learner's, in the cell, unless the stand-in is playing."""
        from bethemodel.agent import ScriptedUser, User

        return ScriptedUser(list(self._playing.user_says)) if self._playing.by_stand_in else User()

    def turns(self, name: str) -> list[Turn]:
        """The turns of the latest try at an exercise."""
        self._exercise(name)
        return list(self._plays.get(name, Play()).turns)

    def _latest_number(self) -> int:
        """The number of the desk's newest turn, or 0."""
        return max((turn.number for turn in self._desk.inbox.turns()), default=0)

    def _recorded(self, name: str, verdict: Verdict) -> Verdict:
        try:
            if verdict.status == "passed":
                progress.record(self.NAME, name)
        except progress.ProgressError as error:
            return passed(f"{verdict.message}\nThis could not be saved. {error}")
        return verdict

    def _exercise(self, name: str) -> Exercise:
        if name not in self.EXERCISES:
            raise ValueError(self._unknown(name))
        return self.EXERCISES[name]

    def _unknown(self, name: str) -> str:
        return f"This lesson has no exercise {name!r}. It has: {', '.join(self.EXERCISES)}."
