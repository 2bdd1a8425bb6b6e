"""`bethemodel.lessons.testing`, for the shipped lessons and the suite's own desk."""

from pathlib import Path

from bethemodel.lessons import copies, testing
from bethemodel.lessons.stand_in import standing_in
from tests.released.run_cells import read_cells

SEEDS = [1, 2, 3]
run_cell = testing.run_cell


class Notebook(testing.Notebook):
    """A shipped notebook. A policy here may leave a turn waiting, for the test to answer in another way."""

    def __init__(self, name, desk, seed, monkeypatch):
        monkeypatch.setenv("BETHEMODEL_SEED", str(seed))
        super().__init__(copies.find(name), desk)

    def add_released_cells(self):
        """Put the first release's cells after today's, so that `run` and `play` find those that were retired."""
        released = Path(__file__).parents[1] / "released/0.1.0/notebooks" / f"{self.lesson.NAME}.txt"
        self.cells += [code for code, _outcome in read_cells(released)]

    def _model(self, exercise, policy, faults):
        return as_learner(exercise, policy)


def as_learner(exercise, policy=None):
    """Answers with `policy`, or as the stand-in would, except in the turns that the learner is spared."""

    def answer(turn):
        if testing.is_learners_turn(exercise, turn):
            (policy or exercise.stand_in)(turn)

    return answer


def play(desk, lesson, name, cell, policy=None):
    """Run `cell` as the play cell. `policy` answers as the learner would; without one, the reference stand-in does."""
    with standing_in(desk, as_learner(lesson.EXERCISES[name], policy)), lesson.play(name):
        cell()


def assert_verdict(verdict, status, code, *values):
    """`values` are drawn facts or figures that the message must name. Its wording is never tested."""
    assert (verdict.status, verdict.code) == (status, code), verdict
    for value in values:
        assert str(value) in verdict.message, verdict
