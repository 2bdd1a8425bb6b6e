import re
import subprocess
import sys
import time

import psutil
import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from bethemodel.lessons.watchdog import stand_ins, world
from tests.lessons.harness import SEEDS, Notebook, outcome
from tests.lessons.processes import ONE_SEED, over_seeds, running_children

RIGHT = {world.HUNG: "restart", world.CRASHED: "restart", world.UNREADABLE: "escalate"}
TROUBLE = "f.verdict not in fine"
CONFIG = """
[jobs.a]
record = "{0}.json"
file = "{0}.csv"
stall = "5m"
[jobs.b]
record = "{1}.json"
sqlite = "{1}.db"
table = "items"
column = "saved_at"
stall = "{2}m"
"""


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    yield Notebook("13_watchdog", desk, request.param, monkeypatch)
    assert not running_children()


def acting(lesson, actions, look=True):
    """Knows which job is which, so that it can make exactly one mistake."""

    def policy(turn):
        called = [item.name for item in turn.request.items if item.kind == "call"]
        if look and not called:
            return turn.reply(calls=[ToolCall("newest_rows")])
        kinds = lesson._nights["on_call"]._kinds.items()
        calls = [ToolCall(actions[kind], {"job": name.upper()}) for name, kind in kinds if actions.get(kind)]
        calls = calls[len(called) - look :][:1]
        return turn.reply(calls=calls) if calls else turn.reply("Done.")

    return policy


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.run('check("config"', solved=False), "not tried")
    outcome(notebook.lesson.picture(), "not tried")


def test_the_reference(notebook):
    lesson = notebook.lesson
    for name in ("on_call", "watcher"):
        notebook.play(name)
        outcome(lesson.check(name), "passed")
    assert len(lesson.turns("watcher")) == 2
    outcome(notebook.run("def decide"), "passed")
    outcome(lesson.check("config", CONFIG.format(*lesson._project)), "passed")


@over_seeds(
    "changes look status says",
    [
        ({}, True, "passed", ""),
        ({}, False, "not yet", "a guess"),
        ({world.QUIET: "restart"}, True, "not yet", "killed a healthy job"),
        ({world.HUNG: None}, True, "not yet", "not progress"),
        ({world.CRASHED: None}, True, "not yet", "Only exit status 0"),
        ({world.FINISHED: "restart"}, True, "not yet", "done twice"),
        ({world.UNREADABLE: "restart"}, True, "not yet", "Unknown is neither"),
        ({world.WORKING: "escalate"}, True, "not yet", "woken for nothing"),
    ],
)
def test_other_nights_on_call(notebook, changes, look, status, says):
    notebook.play("on_call", acting(notebook.lesson, RIGHT | changes, look))
    outcome(notebook.lesson.check("on_call"), status, says)


@ONE_SEED
def test_remembered_names_and_fine_words_pass_nothing(notebook):
    lesson = notebook.lesson
    notebook.play("on_call")
    replies = iter([internal(turn).outcome for turn in lesson.turns("on_call")])

    def repeat(turn):
        reply = next(replies)
        turn.reply(reply.text, calls=[ToolCall(call.name, call.arguments) for call in reply.calls])

    notebook.play("on_call", repeat)
    outcome(lesson.check("on_call"), "not yet")
    notebook.play("on_call", lambda turn: turn.reply(f"Restarted and escalated: {turn.text()}"))
    outcome(lesson.check("on_call"), "not yet", "left alone")
    assert "right about 3 of 6" in lesson.picture().description


@ONE_SEED
def test_other_rules(notebook):
    def table(process, progress):
        if process.state == "alive":
            return {"fresh": "leave", "stale": "restart", "unreadable": "escalate"}[progress.state]
        return {True: "restart", False: "leave", None: "escalate"}[process.crashed]

    check = notebook.lesson.check
    outcome(check("rule", table), "passed")
    outcome(notebook.run("def decide", solved=False), "not yet", "A live process is not progress")
    outcome(check("rule", lambda _, seen: "leave" if seen.state == "fresh" else "restart"), "not yet", "Unknown is")
    outcome(check("rule", lambda *_: "leave restart escalate"), "not yet", "`decide` gave")
    outcome(check("rule", lambda *_: 1 / 0), "not yet", "ZeroDivisionError")


@over_seeds(
    "condition policy status says",
    [
        ('f.progress.state == "stale" and f.process.state == "alive"', stand_ins.woken, "passed", "5 of 6"),
        ('f.verdict != "working"', stand_ins.woken, "not yet", "while all was well"),
        ("False", stand_ins.woken, "not yet", "never woken"),
        (TROUBLE, lambda turn: turn.reply("Restarted."), "not yet", "left alone"),
    ],
)
def test_other_watchers(notebook, condition, policy, status, says):
    notebook.play("watcher", policy, edit=(TROUBLE, condition))
    outcome(notebook.lesson.check("watcher"), status, says)


@over_seeds(
    "old new status says",
    [
        ('"5m"', "3600", "passed", ""),
        (".csv", ".log", "not yet", ".log moved"),
        ("saved_at", "due_at", "not yet", "items.due_at moved"),
        ("{2}m", "5m", "not yet", "was healthy"),
        ("{2}m", "2h", "not yet", "had hung"),
        ('"5m"', "5m", "not yet", "watchdog.toml, line 5"),
        ("{1}.json", "crawler.json", "not yet", "Nothing watches"),
    ],
)
def test_other_configs(notebook, old, new, status, says):
    text = CONFIG.replace(old, new).format(*notebook.lesson._project)
    outcome(notebook.lesson.check("config", text), status, says)


@ONE_SEED
def test_an_interrupt_ends_the_jobs(notebook):
    with notebook.lesson.play("on_call"), notebook.lesson.night():
        assert len(running_children()) == 4
        raise KeyboardInterrupt


@pytest.mark.parametrize("script", ["watchdog/job.py", "locks/worker.py"])
def test_a_child_exits_when_its_parent_is_killed(script, tmp_path):
    job = {"name": "a", "output": "a.db", "began": 0, "saved": [], "logged": 0, "says": "", "status": None}
    job |= {"saving": True, "logging": True, "locks": False}
    code = f"""
from pathlib import Path
from bethemodel.lessons import children
with children.child(Path(children.__file__).parent / {script!r}, Path.cwd(), "a") as child:
    child.send({job!r})
    assert child.receive()
    print(child.process.pid, flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, encoding="utf-8", **pipes) as parent:
        orphan = psutil.Process(int(re.findall(r"\d+", parent.stdout.readline())[0]))
        parent.kill()
    for _ in range(1200):
        try:
            if orphan.status() == "zombie":
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    orphan.kill()
    pytest.fail("The child outlived its parent.")
