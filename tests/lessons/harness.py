"""Playing an exercise the way its notebook does, with a test's own answers."""

from bethemodel.lessons.stand_in import standing_in

SEEDS = [1, 2, 3]


def play(lesson, name, cell, policy=None):
    """Run `cell` as the play cell. `policy` answers as the learner would; without one, the reference stand-in does."""
    with standing_in(lesson._desk, policy or lesson.EXERCISES[name].stand_in), lesson.play(name):
        cell()


def outcome(verdict, status, says=""):
    assert (verdict.status, says in verdict.message) == (status, True), verdict
