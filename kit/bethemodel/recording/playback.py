"""A recording as a stand-in: it gives the recorded answers for as long as the agent sends the recorded requests."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bethemodel.core.inbox import HasInbox
from bethemodel.core.reply import Failure, Reply
from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import InternalTurn, internal
from bethemodel.recording import drift, files
from bethemodel.recording.credentials import Redactor


@contextlib.contextmanager
def replay(desk: HasInbox, path: files.File, *, ignore: Iterable[str] = ()) -> Iterator[None]:
    """Answer the block's requests from a recording. `ignore` has regular expressions for text that may differ.

    A request that is not in the recording gets a 400 that shows the difference. The block then ends with an
    AssertionError, as it does if recorded turns were left unused.
    """
    player = Player(path, ignore)
    try:
        with standing_in(desk, lambda turn: player.answer(internal(turn))):
            yield
    except Exception as error:
        if player.problems:  # most likely the client's 400, in which the difference is hard to read
            raise AssertionError(player.report()) from error
        raise
    if report := player.report():
        raise AssertionError(report)


class Player:
    def __init__(self, path: files.File, ignore: Iterable[str] = ()) -> None:
        turns, damage = files.read(path)
        if damage:  # a test that passed on half of a recording would mislead
            raise ValueError(f"{damage} To replay those, load them and save them again.")
        self.problems: list[str] = []
        self.unused = [turn for turn in turns if turn.outcome is not None and turn.request.purpose != "rewind"]
        self._name = os.fspath(path)
        self._ignore = [re.compile(pattern) for pattern in ([ignore] if isinstance(ignore, str) else ignore)]
        self._scrubber = Redactor()

    def answer(self, turn: InternalTurn) -> None:
        sent = self._outline(turn)
        due = {recorded: self._outline(recorded) for recorded in self._due()}
        if match := next((recorded for recorded, lines in due.items() if lines == sent), None):
            self.unused.remove(match)
            _repeat(match, turn)
            return
        if due:
            nearest = max(due, key=lambda recorded: drift.shared(due[recorded], sent))
            problem = f"The request differs from turn {nearest.number} of {self._name} (- recorded, + sent):\n"
            problem += drift.difference(due[nearest], sent)
        else:
            problem = f"An extra request came after the last turn of {self._name}. It ends:\n"
            problem += drift.difference([], sent[-4:])
        self.problems.append(problem)
        turn.finish(Failure(400, problem, code="replay_mismatch"))

    def report(self) -> str:
        """All that went wrong, or nothing."""
        numbers = ", ".join(str(turn.number) for turn in self.unused[:20]) + ", ..." * (len(self.unused) > 20)
        unused = [f"Turns of {self._name} that were never used: {numbers}."] * bool(self.unused)
        return "\n\n".join([*dict.fromkeys(self.problems), *unused])

    def _due(self) -> list[InternalTurn]:
        """A turn must follow the one before it, but separate conversations may take turns in any order."""
        unused = set(self.unused)

        def before(turn: InternalTurn) -> InternalTurn | None:
            earlier = turn.previous
            while earlier and earlier.outcome is None:
                earlier = earlier.previous
            return earlier

        return [turn for turn in self.unused if before(turn) not in unused]

    def _outline(self, turn: InternalTurn) -> list[str]:
        return drift.outline(self._scrubber.request(turn.request), self._clean)

    def _clean(self, text: str) -> str:
        text = self._scrubber.text(text)
        for pattern in self._ignore:
            text = pattern.sub("[ignored]", text)
        return text


def _repeat(recorded: InternalTurn, turn: InternalTurn) -> None:
    outcome, progress = recorded.outcome, recorded.progress
    assert outcome is not None
    if isinstance(outcome, Reply):  # its text starts with the progress, which `finish` will put back
        progress = progress if outcome.text.startswith("".join(progress)) else []
        outcome = replace(outcome, text=outcome.text.removeprefix("".join(progress)))
    for text in progress:
        turn.public.say(text)
    turn.finish(outcome)
