"""`bethemodel new lesson`, and the public names and the harness that its lesson uses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bethemodel import ToolCall
from bethemodel.lessons import Play, World, check_grounded, copies, past_calls
from bethemodel.lessons.stand_in import standing_in
from bethemodel.lessons.testing import open_notebook
from tests.course.commands import contents, edit, run
from tests.test_exports import unpromised

NOTEBOOK = "notebooks/101_stale_read.ipynb"


def test_a_new_lessons_own_test_passes_and_can_fail(course):
    edit(course / "notebooks/stale_read.py", "if world.colleague_wrote and", "if False and")
    command = [sys.executable, "-m", "pytest", "--color=no", "--tb=no", "-p", "no:cacheprovider", str(course)]
    variables = os.environ | {"PYTEST_ADDOPTS": "", "PYTHONUTF8": "1"}
    report = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8").stdout
    assert "3 failed, 33 passed" in report
    assert report.count("test_stale_read.py::test_each_mistake") == 3


def test_a_new_lesson_uses_only_promised_names(course):
    assert [unpromised(path.read_text(encoding="utf-8")) for path in course.rglob("*.py")] == [set()] * 4


def test_the_stored_outputs_are_those_of_a_reference_run(course, capsys):
    cells = json.loads((course / NOTEBOOK).read_bytes())["cells"]
    [printed], [shown] = [cell["outputs"] for cell in cells if cell.get("outputs")]
    with open_notebook(course / NOTEBOOK) as notebook:
        notebook.lesson.watch("add", pause=0)
        notebook.run("lesson.play(")
        verdict = notebook.run("lesson.check(")
    assert capsys.readouterr().out == "".join(printed["text"])
    assert repr(verdict) == "".join(shown["data"]["text/plain"])
    assert verdict.figures == shown["metadata"]["bethemodel"]["figures"]


def test_lessons_are_numbered_in_order_from_anywhere_in_the_course(monkeypatch):
    course = Path("my-course").absolute()
    for folder, name in [
        (".", "one"),
        (".", "Two-Part Name"),
        (course, "ｔｈｒｅｅ"),
        (course / "notebooks", "四　つ"),
    ]:
        monkeypatch.chdir(folder)
        assert run("new", "lesson", name).exit_code == 0
    names = ["101_one", "102_two_part_name", "103_three", "104_四_つ"]
    assert sorted(path.stem for path in course.rglob("*.ipynb")) == names


@pytest.mark.parametrize(
    ("name", "says"),
    [
        *((name, "cannot name a module") for name in ("", " ", "3 ways", "a/b", "../up", "what?", "a.py", 'a"b')),
        ("class", "keyword"),
        *((name, "already has a module") for name in ("json", "Random", "openai", "bethemodel", "winreg")),
        *((name, "kit's own") for name in ("hello", "tool calls", "playground")),
        ("Stale-Read", "already has a lesson"),
    ],
)
def test_a_name_that_cannot_work_is_explained_and_writes_nothing(course, name, says):
    before = contents(course)
    result = run("new", "lesson", name, "--course", course)
    assert (result.exit_code, says in result.output) == (1, True), result.output
    assert contents(course) == before


def test_a_file_in_the_way_is_kept_and_no_half_lesson_is_left(course):
    (course / "tests/test_third.py").write_text("Mine.", encoding="utf-8")
    before = contents(course)
    result = run("new", "lesson", "third", "--course", course)
    assert (result.exit_code, "test_third.py" in result.output) == (1, True)
    assert contents(course) == before


def test_the_harness_leaves_nothing_behind(course, folder):
    before = (Path.cwd(), dict(os.environ), list(sys.path))
    with open_notebook(course / NOTEBOOK) as notebook:
        notebook.play("add")
        assert notebook.lesson.check("add").status == "passed"
    assert (Path.cwd(), dict(os.environ), sys.path) == before
    assert "stale_read" not in sys.modules
    assert not list(folder.parent.rglob("progress.json"))


@pytest.mark.parametrize(
    ("policy", "error"), [(lambda turn: "Hello", AssertionError), (lambda turn: 1 / 0, ZeroDivisionError)]
)
def test_a_policy_that_does_not_answer_fails_the_test_at_once(course, policy, error):
    with open_notebook(course / NOTEBOOK) as notebook, pytest.raises(error):
        notebook.play("add", policy)


@pytest.mark.parametrize(
    ("old", "new", "says"), [("return passed(", "passed(", "judge of 'add'"), ("Shop(World)", "Shop", "setup of 'add'")]
)
def test_an_authors_slip_is_named(course, old, new, says):
    edit(course / "notebooks/stale_read.py", old, new)
    with open_notebook(course / NOTEBOOK) as notebook, pytest.raises(TypeError, match=says):
        notebook.play("add")
        notebook.lesson.check("add")


def test_the_public_harness_opens_a_shipped_notebook():
    with open_notebook(copies.find("hello")) as notebook:
        notebook.play("hello")
        assert notebook.lesson.check("hello").status == "passed"


def test_a_judge_reads_each_call_with_its_result(desk):
    calls = [ToolCall("look", {"at": "港"}), ToolCall("look", "{broken"), ToolCall("look", "[1]")]
    create = desk.client().responses.create
    with standing_in(desk, lambda turn: turn.reply(calls=calls[2:] if past_calls(turn) else calls[:2])):
        first = create(model="human", input="Look.")
        results = [{"type": "function_call_output", "call_id": call.id, "output": call.id} for call in calls[1::-1]]
        create(model="human", input=results, previous_response_id=first.id)
    one, two = desk.history
    expected = [({"at": "港"}, calls[0].id, one), ({}, calls[1].id, one), ({}, None, two)]
    assert [(call.arguments, call.result, call.turn) for call in Play(World(), [one, two]).calls] == expected
    assert [(call.arguments, call.result) for call in past_calls(two)] == [row[:2] for row in expected[:2]]
    assert check_grounded(one, f"It is {calls[0].id}.", [calls[0].id]).code == "not_in_request"
    assert check_grounded(two, f"It is {calls[0].id}.", [calls[0].id]) is None


def test_the_public_names_are_not_loaded_until_they_are_used():
    code = "import sys, bethemodel.cli, bethemodel.lessons; print('bethemodel.api' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "False"
