"""A place in a lesson where the learner writes their own words, and how to try one answer there."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bethemodel import ToolCall, Turn


@dataclass(frozen=True, kw_only=True)
class Question:
    """The learner's words are either their reply to some turns, or the value of a variable in a cell.

    The stand-in does everything else. `at` picks the turns, and must also pick any turn in which the lesson asks again,
    or the stand-in would mend a wrong answer.
    """

    exercise: str
    at: Callable[[Turn], bool] | None = None
    variable: str = ""
    before: tuple[str, ...] = ()  # text from each cell that must be run first, with its solution
    cell: str = ""  # text from the cell that sets `variable`, if that is not the play cell or the check's
    note: str = ""  # which turn this is, for whoever writes answers. It must not say how they are judged
    seed: int = 1

    def attempt(self, notebook, answer, seen=None):
        """Return the verdict on `answer`, or on the reference if that is None. `seen` collects the chosen turns."""
        exercise = notebook.lesson.EXERCISES[self.exercise]
        play_cell, check_cell = f'lesson.play("{self.exercise}")', f'lesson.check("{self.exercise}"'
        if self.variable and answer:
            self._set_variable(notebook, answer["value"])
        for text in (*self.before, *([self.cell] if self.cell else [])):
            played = re.fullmatch(r'lesson\.play\("(\w+)"\)', text)
            notebook.play(played[1]) if played else notebook.run(text)

        def learner(turn):
            is_chosen = self.at is not None and self.at(turn)
            if is_chosen and seen is not None:
                seen.append(turn)
            if is_chosen and answer:
                calls = [ToolCall(call["name"], call["arguments"]) for call in answer.get("calls", ())]
                turn.reply(answer.get("text", ""), calls=calls)
            else:
                exercise.stand_in(turn)

        if any(play_cell in cell for cell in notebook.cells):
            notebook.play(self.exercise, learner)
        return notebook.run(check_cell)

    def cell_that_sets_variable(self, notebook):
        return next(
            index
            for index, cell in enumerate(notebook.cells)
            if "### STARTER" in cell and self.cell in cell and re.search(rf"(?m)^{self.variable} = ", cell)
        )

    def _set_variable(self, notebook, value):
        index = self.cell_that_sets_variable(notebook)
        assignment = f"{self.variable} = {value!r}"
        notebook.cells[index] = notebook.cells[index].replace("### STARTER", f"{assignment}\n### STARTER", 1)
