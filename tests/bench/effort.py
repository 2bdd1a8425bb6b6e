"""How much a learner must type to finish each lesson by its reference route, with no slip.

    python tests/bench/effort.py [NOTEBOOKS]

It runs each notebook's cells, and counts what the stand-in and the solutions do in the learner's place. It measures
whichever kit is installed, so an earlier release can be measured with its own notebooks.

- A turn is a reply as the model. An answer is one as the agent's user. Turns that the learner is spared do not count.
- A key is a character or a press. A call takes two presses, each field one more, and Send or Enter one.
  In a cell, it is each character that the solution adds to the starter.
- With Same again, a reply takes two presses and its differences from an earlier one, if that is less.
"""

import contextlib
import difflib
import io
import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

SOLUTION = re.compile(r"(?ms)^ *### BEGIN SOLUTION\n(.*?)(?:^ *### STARTER\n(.*?))?^ *### END SOLUTION")
# Lesson 10's first user is a colleague, and in its later plays the learner is not the model.
USER_IS_A_COLLEAGUE = {("10_approvals", "skip")}
MODEL_IS_A_SCRIPT = {("10_approvals", "twenty"), ("10_approvals", "levels")}


@dataclass
class Effort:
    turns: int = 0
    answers: int = 0
    desk_keys: int = 0
    desk_keys_with_same_again: int = 0
    cell_keys: int = 0
    earlier: list = field(default_factory=list)

    def add_reply(self, text, calls):
        keys = typed(text) + sum(2 + typed(call.arguments) for call in calls)
        whole = text + "".join(f"\n{call.name} {flat(call.arguments)}" for call in calls)
        names = [call.name for call in calls]
        edits = [2 + added(other, whole) for other_names, other in self.earlier if other_names == names]
        self.earlier.append((names, whole))
        self.turns += 1
        self.desk_keys += keys + 1
        self.desk_keys_with_same_again += min([keys, *edits]) + 1

    def add_answer(self, text):
        self.answers += 1
        self.desk_keys += len(text) + 1
        self.desk_keys_with_same_again += len(text) + 1


def typed(value):
    """The keys that it takes to put a value in the reply box or in a form."""
    if isinstance(value, dict):
        return sum(1 + typed(child) for child in value.values())
    if isinstance(value, list):
        return sum(1 + typed(child) for child in value)
    return len(str(value))


def flat(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def added(before, after):
    """The keys that turn one text into another: a press to reach each change, and its new characters."""
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return sum(1 + end - start for kind, _, _, start, end in changes if kind != "equal")


def keys_in_cell(code):
    keys = 0
    for solution, starter in SOLUTION.findall(code):
        solution = re.sub(r"(?m)^lesson\.watch\(.*$", "", solution)
        keys += added(" ".join(re.sub(r"(?m)^ *# ?", "", starter).split()), " ".join(solution.split()))
    return keys


def measure(notebook):
    import bethemodel
    from bethemodel.agent import ScriptedUser

    effort, replies, answers, names = Effort(), [], [], {"display": lambda *things: None}
    real_reply, real_show = bethemodel.Turn.reply, ScriptedUser.show

    def reply(turn, text="", *, calls=(), **options):
        replies.append((turn, text, calls))
        real_reply(turn, text, calls=calls, **options)

    def show(user, label, text):
        if sys._getframe(1).f_code.co_name.startswith("_read"):  # an answer is echoed as it is read
            answers.append(text)
        real_show(user, label, text)

    bethemodel.Turn.reply, ScriptedUser.show = reply, show
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] != "code":
            continue
        code = "".join(cell["source"])
        replies.clear()
        answers.clear()
        with contextlib.redirect_stdout(io.StringIO()):
            exec(code, names)
        effort.cell_keys += keys_in_cell(code)
        for name in re.findall(r'lesson\.watch\("(\w+)"', code):
            lesson = names["lesson"]
            takes_over = getattr(lesson.EXERCISES[name], "takes_over", None) or (lambda turn: False)
            is_scripted = getattr(lesson.EXERCISES[name], "learner_is_user", False)
            played = set() if is_scripted else {turn.number for turn in lesson.turns(name)}
            for turn, text, calls in replies if (notebook.stem, name) not in MODEL_IS_A_SCRIPT else ():
                if turn.number in played and not takes_over(turn):
                    effort.add_reply(as_form(text) if turn.request.output_schema else text, calls)
            for answer in answers if (notebook.stem, name) not in USER_IS_A_COLLEAGUE else ():
                effort.add_answer(answer)
    bethemodel.Turn.reply, ScriptedUser.show = real_reply, real_show
    names["desk"].stop()
    return effort


def as_form(text):
    """Structured output is typed into a form, so only its values count."""
    return " ".join(map(str, json.loads(text).values())) if text else text


def main(folder):
    os.environ.update(BETHEMODEL_SEED="1", BETHEMODEL_PORT="0", BETHEMODEL_DIR=tempfile.mkdtemp())
    print("| Lesson | Turns | Answers | Keys at the desk | The same, with Same again | Keys in cells |")
    print("|---|---|---|---|---|---|")
    for notebook in sorted(folder.glob("[0-9][0-9]_*.ipynb"))[1:]:
        effort = measure(notebook)
        figures = (effort.turns, effort.answers, effort.desk_keys, effort.desk_keys_with_same_again, effort.cell_keys)
        print(f"| {notebook.stem} |", " | ".join(map(str, figures)), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "notebooks")
