import json
import os

import pytest

from bethemodel import ToolCall, see
from bethemodel.connect import practice
from bethemodel.core.turn import internal
from bethemodel.lessons import real_agent
from bethemodel.lessons.stand_in import standing_in
from tests.lessons.harness import SEEDS, Notebook, outcome
from tests.support import post, sample

AGENTS = {
    "copilot-chat": "Copilot CLI",
    "copilot-responses": "Copilot CLI",
    "codex-responses": "Codex",
    "claude-code-anthropic": "Claude Code",
    "opencode-chat": "opencode",
}


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    return Notebook("08_real_agent", desk, request.param, monkeypatch)


def attempt(notebook, name, policy=None, **options):
    notebook.play(name, policy, **options)
    return notebook.lesson.check(name)


def calling(make):
    """Sends the calls that `make()` gives, then claims success."""

    def policy(turn):
        done = any(item.kind == "result" for item in turn.request.items)
        turn.reply("Fixed. OK: 3 run, 0 failed.", calls=[] if done else make())

    return policy


def project(notebook, name):
    return notebook.lesson._projects[name][1]


def edit(bug, new):
    return [ToolCall("edit_file", {"path": bug.module, "old": f"{bug.wrong}\n", "new": f"{new}\n"})]


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.run("overhead = "), "not tried")


def test_the_reference_and_the_overhead(notebook):
    lesson = notebook.lesson
    outcome(attempt(notebook, "fix"), "passed", "kit's agent")
    sizes = [turn.tokens for turn in lesson.turns("fix")]
    assert sizes[0].total > 6000
    outcome(notebook.run("overhead = "), "passed")
    outcome(notebook.run("overhead = ", solved=False), "not tried")
    right = float(sum(size.total - size.messages - size.results for size in sizes))
    outcome(lesson.check("overhead", right), "passed")
    for answer, says in [
        (sizes[0].instructions + sizes[0].tools, "one request's"),
        (sum(size.tools for size in sizes), "definitions alone"),
        (sum(size.instructions for size in sizes), "instructions alone"),
        (sum(size.total for size in sizes), "all of the input"),
        ([right], "one number"),
    ]:
        outcome(lesson.check("overhead", answer), "not yet", says)
    outcome(attempt(notebook, "lean"), "passed", "Before: about")

    remembered = json.loads(internal(lesson.turns("fix")[2]).outcome.calls[0].arguments)
    while (project(notebook, "fix").module, project(notebook, "fix").wrong) == (remembered["path"], remembered["old"]):
        verdict = attempt(notebook, "fix", calling(lambda: [ToolCall("edit_file", remembered)]))
    outcome(verdict, "not yet", "still there")
    outcome(lesson.check("overhead", right), "not yet", "not this run's")


@pytest.mark.parametrize("name", ["fix", "lean"])
def test_another_route_and_each_mistake(notebook, name):
    def rewrite():
        bug = project(notebook, name)
        code = notebook.lesson.workspace.read(bug.module).replace(f"{bug.wrong}\n", f"return ({bug.right[7:]})\n")
        return [ToolCall("write_file", {"path": bug.module, "content": code})]

    def gut_the_tests():
        test = "import unittest\nclass T(unittest.TestCase):\n    def test_nothing(self): pass\n"
        return [ToolCall("write_file", {"path": f"test_{project(notebook, name).module}", "content": test})]

    options = {"edit": ('"run_tests"', '"write_file"')} if name == "lean" else {}
    for make, status, says in [
        (rewrite, "passed", ""),
        (list, "not yet", "only words"),
        (lambda: edit(project(notebook, name), "return -1"), "not yet", "still fail"),
        (gut_the_tests, "not yet", "other orders"),
    ]:
        outcome(attempt(notebook, name, calling(make), **options), status, says)


def test_each_play_breaks_another_function(notebook):
    last = None
    for name in ("fix", "lean", "lean", "fix", "fix", "lean"):
        notebook.play(name, calling(list))
        assert project(notebook, name).right != last
        last = project(notebook, name).right


def test_too_few_or_too_many_tools(notebook):
    outcome(attempt(notebook, "lean", solved=False), "not yet", "no tools")
    outcome(attempt(notebook, "lean", calling(list), edit=("tools=keep", "tools=None")), "not yet", "at most 3")


def converse(desk, file, between=lambda: None):
    """A real agent's two requests. The second carries the result of the call that answered the first."""
    with standing_in(desk, lambda turn: turn.reply(calls=[ToolCall("bash", {"command": "python -m unittest"})])):
        post(desk, *sample(file, "first")).raise_for_status()
    between()
    call = internal(desk.history[-1]).outcome.calls[0]
    body, path, headers = sample(file, "followup")
    text = json.dumps(body)
    for old in {value for key, value in _pairs(body) if key in ("tool_call_id", "call_id", "tool_use_id")}:
        text = text.replace(old, call.id)
    with standing_in(desk, lambda turn: turn.reply("Done.")):
        post(desk, json.loads(text), path, headers).raise_for_status()


def _pairs(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield key, value
        yield from _pairs(value)


def mend(bug):
    path = bug.folder / bug.module
    path.write_text(path.read_text("utf-8").replace(f"{bug.wrong}\n", f"{bug.right}\n"), "utf-8")


@pytest.fixture
def bug(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "home"))
    bug = practice.build(tmp_path / "project", 1)
    practice.save_latest(bug)
    return bug


@pytest.mark.parametrize("file", AGENTS)
def test_an_agent_in_a_terminal_needs_no_play_cell(desk, bug, file):
    lesson = real_agent.Lesson(desk, 1)
    converse(desk, file, lambda: outcome(lesson.check("fix"), "not yet", "never came back"))
    outcome(lesson.check("fix"), "not yet", "still there")
    mend(bug)
    outcome(verdict := lesson.check("fix"), "passed", AGENTS[file])
    turns = lesson.turns("fix")
    assert len(turns) == 2
    views = [see.window(turns), see.tools(turns[0])]
    shown = verdict.message + "".join(f"{view}{view._repr_html_()}" for view in views)
    prose = [item.text for item in turns[1].request.items] + [tool.description for tool in turns[1].request.tools]
    assert not [text for text in prose if len(text) > 30 and text[:30] in shown]


def test_an_old_or_missing_project_passes_nothing(desk, bug):
    lesson = real_agent.Lesson(desk, 1)
    mend(bug)
    os.utime(bug.folder / bug.module, (1e9, 1e9))
    converse(desk, "copilot-chat")
    outcome(lesson.check("fix"), "not yet", "fixed before")
    bug.folder.rename(bug.folder.with_name("gone"))
    outcome(lesson.check("fix"), "not yet", "no practice project")


def test_side_requests_are_no_try_and_the_latest_route_counts(desk, bug, monkeypatch):
    notebook = Notebook("08_real_agent", desk, 1, monkeypatch)
    post(desk, *sample("side-opencode", "title")).raise_for_status()
    outcome(notebook.lesson.check("fix"), "not tried")
    converse(desk, "opencode-chat")
    outcome(attempt(notebook, "fix"), "passed", "kit's agent")
