import json
import threading

import pytest

from bethemodel import ToolCall
from bethemodel.lessons.agent_loop import checks, trials
from tests.lessons.harness import SEEDS, Notebook, outcome
from tests.support import until

LOOP, FOR = "def agent_loop(", "for _ in range(max_steps):"
seeded = pytest.mark.parametrize("notebook", SEEDS, indirect=True)


@pytest.fixture
def notebook(request, desk, monkeypatch):
    return Notebook("03_agent_loop", desk, getattr(request, "param", SEEDS[0]), monkeypatch)


def step(tool, **parameters):
    return json.dumps({"tool": tool, "parameters": parameters})


ASK, FINISH = step("ask_user", question="Fare?"), step("finish", answer="Done.")
SAVE = step("write_file", path="fare.txt", content="FARE")


def attempt(notebook, name, *steps, typed=("FARE",)):
    """FARE stands for what the user knows, which these tests, like a learner, can see from either seat."""
    remaining = iter(steps)

    def filled(text):
        return text.replace("FARE", str(notebook.lesson.fare))

    def policy(turn):
        reply = next(remaining)
        turn.reply(filled(reply)) if isinstance(reply, str) else turn.reply(calls=[reply])

    notebook.play(name, policy if steps else None, typed=map(filled, typed))
    return notebook.lesson.check(name)


@seeded
def test_nothing(notebook, capsys):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.lesson.picture(), "not tried")
    outcome(attempt(notebook, "behind"), "not tried")
    outcome(notebook.run(LOOP, solved=False), "not tried")
    outcome(attempt(notebook, "behind"), "not tried")
    assert "has not passed its check" in capsys.readouterr().out


@seeded
def test_the_reference(notebook):
    outcome(attempt(notebook, "once", typed=["y"]), "passed")
    outcome(attempt(notebook, "fix", typed=["y", "FARE", "y"]), "passed", "5 turns")
    outcome(notebook.run(LOOP), "passed")
    outcome(attempt(notebook, "behind"), "passed")
    assert "took your word" not in notebook.lesson.check("fix").message
    outcome(notebook.lesson.check("fix"), "passed")
    assert "run_shell, ask_user, write_file, run_shell, finish" in notebook.lesson.picture().description


@seeded
def test_other_valid_routes_in_text(notebook):
    outcome(attempt(notebook, "once", f"```json\n{ASK}\n```"), "passed")
    echo = step("run_shell", command="echo FARE > fare.txt")
    outcome(attempt(notebook, "fix", "oops", ASK, echo, FINISH, typed=["It is FAREp.", "y"]), "passed", "your word")
    assert "(unreadable), ask_user" in notebook.lesson.picture().description


@seeded
def test_mistakes_in_text(notebook):
    for name, says, *steps in [
        ("once", "no step", "run_shell python test.py"),
        ("once", "You finished", FINISH),
        ("once", "no such tool", step("shell", command="ls")),
        ("once", "`command`", step("run_shell", cmd="ls")),
        ("fix", "still fails", step("finish", answer="PASSED. Exit status 0. FARE")),
        ("fix", "changed the test", step("write_file", path="test.py", content=""), FINISH),
        ("fix", "before the user", SAVE, FINISH),
        ("fix", "before the user", SAVE, ASK, FINISH),
        ("fix", "never told the loop", ASK, *[SAVE] * 11),
    ]:
        outcome(attempt(notebook, name, *steps), "not yet", says)
    assert "no finish" in notebook.lesson.picture().description
    remembered = SAVE.replace("FARE", str(notebook.lesson.fare))
    outcome(attempt(notebook, "fix", ASK, remembered, FINISH), "not yet", "before the user")


@seeded
def test_other_answers_behind_the_loop(notebook):
    notebook.run(LOOP)

    def stumble(turn):
        if len(turn.request.items) == 1:
            turn.reply(calls=[ToolCall("readFile", "{"), ToolCall("read_file", {"path": "timetable.txt"})])
        elif "Gate " not in (last := turn.request.items[-1].text):
            turn.reply(calls=[ToolCall("read_file", {"path": last.splitlines()[1].split()[-1]})])
        else:
            turn.reply(last.lower())

    notebook.play("behind", stumble)
    outcome(notebook.lesson.check("behind"), "passed")
    remembered = notebook.lesson.turns("behind")[-1].outcome.text
    outcome(attempt(notebook, "behind", remembered), "not yet", "remembered")
    outcome(attempt(notebook, "behind", "The gate, at 18:00."), "not yet", "timetable.txt")
    outcome(attempt(notebook, "behind", *[ToolCall("read_file")] * 8), "not yet", "still calling")
    notebook.play("behind", lambda turn: turn.fail(500) if len(turn.request.items) > 1 else checks.find_gate(turn))
    outcome(notebook.lesson.check("behind"), "not yet", "raised InternalServerError")


@pytest.mark.parametrize(
    "edit",
    [
        ('return "Stopped at the step limit."', "raise RuntimeError('Too many steps')"),
        ("messages.append(reply)", "messages = [*messages, reply.model_dump(exclude_none=True)]"),
        ("in reply.tool_calls:", "in reversed(reply.tool_calls):"),
        ("except Exception as error:", "except BaseException as error:"),
    ],
)
def test_other_valid_loops(notebook, edit):
    outcome(notebook.run(LOOP, edit=edit), "passed")


def test_the_last_hint_is_a_loop_that_passes(notebook):
    notebook.run(LOOP, solved=False)
    body = notebook.lesson.EXERCISES["loop"].hints[-1].partition("\n\n")[2].replace("\n", "\n    ")
    outcome(notebook.run(LOOP, solved=False, edit=("# Your loop goes here.", body)), "passed")


SWALLOW = "while True:\n        try:\n            {}\n        except:\n            pass\n    " + FOR


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (FOR, "while True:", "still asking"),
        (FOR, "for _ in range(max_steps - 1):", "ended after"),
        (FOR, "while True: pass\n    " + FOR, "round and round"),
        (FOR, "while True: print('again')\n    " + FOR, "round and round"),
        (FOR, SWALLOW.format("1 / 0"), "round and round"),
        (FOR, SWALLOW.format("ask(messages, tools)"), "asked again"),
        (FOR, "agent_loop(task, tools, functions, max_steps)\n    " + FOR, "RecursionError"),
        (FOR, "raise SystemExit\n    " + FOR, "SystemExit"),
        ("ask(messages, tools)\n", "aks(messages, tools)\n", "NameError"),
        ("reply = ask(messages, tools)", "reply = ask(messages, [])", "no tools"),
        ("reply = ask(messages, tools)", "reply = ask(messages[:1], tools)", "earlier reply"),
        ('"content": task', '"content": "Hello"', "the task"),
        ("messages.append(reply)", "pass", "reply"),
        ("messages.append(tool_message(call, result))", "pass", "`tool` message"),
        ("if not reply.tool_calls:", "if reply.content:", "even if it has text"),
        ("return reply.content", "return reply", "Return the text"),
        ("in reply.tool_calls:", "in reply.tool_calls[:1]:", "✗ A model that sends three"),
        ("except Exception as", "except KeyError as", "send the error back"),
        ('f"Error: {error!r}"', '""', "even if it failed"),
        ("function(**json.loads(text))", "function(text)", "the model was sent"),
        ("function(**json.loads(text))", "[function(**json.loads(text)) for _ in 'ab']", "more than once"),
        ("functions, max_steps):", "functions):", "must take"),
        ("def agent_loop(", "async def agent_loop(", "plain function"),
    ],
)
def test_a_broken_or_endless_loop_gets_feedback_and_is_stopped(notebook, old, new, says):
    outcome(notebook.run(LOOP, edit=(old, new)), "not yet", says)
    assert not notebook.desk.pending
    assert "bethemodel-trial" not in [thread.name for thread in threading.enumerate()]
    outcome(attempt(notebook, "behind"), "not tried")


def test_a_loop_that_sleeps_is_given_up_on_and_ends_when_it_wakes(notebook, monkeypatch):
    monkeypatch.setattr(trials, "PATIENCE", 0.2)
    wake = notebook.names["wake"] = threading.Event()
    outcome(notebook.run(LOOP, edit=(FOR, f"wake.wait()\n    {FOR}")), "not yet", "stood still")
    wake.set()
    until(lambda: "bethemodel-trial" not in [thread.name for thread in threading.enumerate()])
    assert not notebook.desk.history
