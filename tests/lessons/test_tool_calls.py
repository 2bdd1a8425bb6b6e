import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons._shared.harbour import gates_in
from tests.lessons.harness import SEEDS, Notebook, outcome


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    notebook = Notebook("02_tool_calls", desk, request.param, monkeypatch)
    notebook.run("def run(")
    return notebook


def read(path="notice.txt", name="read_file"):
    return [ToolCall(name, {"path": path})]


def write(content, path="board.txt"):
    return lambda seen: [ToolCall("write_file", {"path": path, "content": content.format(seen)})]


def attempt(notebook, name, *steps):
    """Each step is words, calls, or a function that makes calls. {} stands for the gates in the request."""
    remaining = iter(steps)

    def policy(turn):
        step, seen = next(remaining), " ".join(sorted(gates_in(" ".join(tool_results(turn)) or turn.text())))
        if isinstance(step, str):
            turn.reply(step.format(seen, lower=seen.lower()))
        else:
            turn.reply(calls=step(seen) if callable(step) else step)

    notebook.play(name, policy if steps else None)
    return notebook.lesson.check(name)


BOTH = read("north.txt") + read("south.txt")
EVERY_GATE = " ".join(f"{letter}{number}" for letter in "ABCDEFGHJKMNPRSTWXYZ" for number in range(10, 100))


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.lesson.picture(), "not tried")
    assert notebook.lesson.messages("edit") == []


def test_the_reference_and_checks_made_after_later_plays(notebook):
    lesson = notebook.lesson
    for name in lesson.EXERCISES:
        notebook.play(name)
    for name in lesson.EXERCISES:
        outcome(lesson.check(name), "passed")
    described = lesson.picture().description
    assert "claim: requests 1, uses of the disk 0, errors 0" in described
    assert "misspell: requests 3, uses of the disk 1, errors 1" in described
    assert "parallel: requests 2, uses of the disk 2" in described
    assert isinstance(lesson.messages("edit")[1]["tool_calls"][0]["function"]["arguments"], str)


def test_other_valid_routes(notebook):
    outcome(attempt(notebook, "claim", "$ echo {lower} > board.txt"), "passed", "still says")
    outcome(attempt(notebook, "edit", read("nope"), read(), write("Gate {}\n", "./board.txt"), ""), "passed")
    outcome(attempt(notebook, "misspell", read(name="cat") + read(), "it's {lower}."), "passed")
    outcome(attempt(notebook, "parallel", read("nope"), BOTH[::-1], "{}"), "passed", "3 turns")


def test_each_mistake_has_its_own_message(notebook):
    for name, says, *steps in [
        ("claim", "Name the new gate", "Done."),
        ("claim", "offered no tools", read()),
        ("claim", "guessed", EVERY_GATE),
        ("edit", "only words", "I updated the board."),
        ("edit", "no call asked for a write", read(), "It now says {}."),
        ("edit", "as it was", read(), write("{}", "bored.txt"), "Done."),
        ("edit", "not to the gate", read(), write("soon"), "Done."),
        ("edit", "more than one", read() + read("north.txt"), write("{}"), "Done."),
        ("edit", "guessed", read(), write(EVERY_GATE), "Done."),
        ("misspell", "wrong name", read(), "{}"),
        ("misspell", "double quotes", [ToolCall("readFile", "{'path': 'notice.txt'}")], read(), "{}"),
        ("misspell", "No result held", read(name="readFile"), "It is broken."),
        ("misspell", "last reply", read(name="readFile"), read(), "Found it."),
        ("parallel", "one file per turn", read("north.txt"), read("south.txt"), "{}"),
        ("parallel", "No result held", read("north.txt") * 2, "{}"),
        ("parallel", "guessed", BOTH, EVERY_GATE),
        ("parallel", "last reply", *[BOTH] * 10),
    ]:
        outcome(attempt(notebook, name, *steps), "not yet", says)


def test_a_remembered_answer_passes_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        attempt(notebook, name)
        replies = [internal(turn).outcome for turn in notebook.lesson.turns(name)]
        steps = [[ToolCall(call.name, call.arguments) for call in reply.calls] or reply.text for reply in replies]
        outcome(attempt(notebook, name, *steps), "not yet", "remembered")


def test_a_skipped_cell_and_odd_text(notebook, capsys):
    attempt(notebook, "claim", "完了 🎉 $\\frac$ " * 20)
    assert "claim: requests 1" in notebook.lesson.picture("claim").description
    del notebook.names["run"]
    outcome(attempt(notebook, "edit"), "not tried")
    assert "run the cell that defines it" in capsys.readouterr().out
