"""Playing an exercise the way its notebook does, with a test's own answers."""

import ast
import json
import re

from bethemodel.lessons import copies
from bethemodel.lessons.stand_in import standing_in

SEEDS = [1, 2, 3]


class Notebook:
    """A lesson's own cells, run in this process, so that a test plays the very code that learners run."""

    def __init__(self, name, desk, seed, monkeypatch):
        cells = json.loads(copies.find(name).read_bytes())["cells"]
        self.cells = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        self.desk, self.names, self._monkeypatch = desk, {"test_desk": desk, "display": print}, monkeypatch
        monkeypatch.setenv("BETHEMODEL_SEED", str(seed))
        self.run("bethemodel.start()", edit=("bethemodel.start()", "test_desk"))
        self.lesson = self.names["lesson"]

    def run(self, text, solved=True, edit=("", "")):
        """Run the first cell that holds `text`, with or without its solution, and return its last value."""
        code = next(cell for cell in self.cells if text in cell)
        code = re.sub(r"(?m)^lesson\.watch\(.*$", "", code) if solved else copies.without_solutions(code)
        assert edit[0] in code
        return run_cell(code.replace(*edit), self.names)

    def play(self, name, policy=None, typed=None, **options):
        """Run an exercise's play cell, with `policy` as the model and `typed` as the user's answers to input()."""
        exercise = self.lesson.EXERCISES[name]
        answers = iter(typed or ())
        self._monkeypatch.setattr("builtins.input", lambda prompt="": next(answers))
        with standing_in(self.desk, as_learner(exercise, policy)):
            self.run(f'lesson.play("{name}")', **options)


def as_learner(exercise, policy=None):
    """Answers with `policy`, or as the stand-in would, except in the turns that the learner is spared."""

    def answer(turn):
        if not (exercise.takes_over and exercise.takes_over(turn)):
            (policy or exercise.stand_in)(turn)

    return answer


def run_cell(code, names):
    """Run a cell's code among `names`, and return the value of its last line, as a kernel would show it."""
    module = ast.parse(code)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)


def play(desk, lesson, name, cell, policy=None):
    """Run `cell` as the play cell. `policy` answers as the learner would; without one, the reference stand-in does."""
    with standing_in(desk, as_learner(lesson.EXERCISES[name], policy)), lesson.play(name):
        cell()


def assert_verdict(verdict, status, code, *values):
    """`values` are drawn facts or figures that the message must name. Its wording is never tested."""
    assert (verdict.status, verdict.code) == (status, code), verdict
    for value in values:
        assert str(value) in verdict.message, verdict
