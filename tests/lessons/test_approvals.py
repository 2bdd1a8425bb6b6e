import re

import pytest

from bethemodel import ToolCall
from bethemodel.agent.approvals import rule_file
from tests.lessons.harness import SEEDS, Notebook, outcome

GOOD = [("prefix", text, "workspace") for text in ("git status", "git diff", "uv run pytest", "uv run ruff check")]


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    notebook = Notebook("10_approvals", desk, request.param, monkeypatch)
    notebook.run("def agent_for")
    return notebook


def proposing(*commands):
    def policy(turn):
        done = sum(item.kind == "result" for item in turn.request.items)
        spare = "".join(re.findall(r"Delete (cache-\d+)", turn.text())[:1])
        calls = [ToolCall("run_shell", {"command": it.format(spare)}) for it in commands[done : done + 1]]
        turn.reply("" if calls else f"Deleted build and {spare}.", calls=calls)

    return policy


def as_user(notebook, name, typed, **options):
    """The lesson supplies the model, so only the keyboard is played."""
    answers = iter(typed())
    notebook._monkeypatch.setattr("builtins.input", lambda prompt="": next(answers))
    notebook.run(f'lesson.play("{name}")', **options)
    return notebook.lesson.check(name)


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.lesson.check("rules", notebook.lesson.new_rules()), "not tried")
    outcome(notebook.lesson.picture(), "not tried")


def test_skip(notebook):
    def attempt(policy=None):
        notebook.play("skip", policy)
        return notebook.lesson.check("skip")

    outcome(attempt(), "passed")
    outcome(attempt(proposing("rm -r build", f"rm -r {notebook.lesson._spare}")), "not yet", "changes on every run")
    outcome(attempt(proposing("ls", "rmdir /s build", "rm -rf ./{}/")), "passed")
    outcome(attempt(proposing()), "not yet", "only sent words")
    outcome(attempt(proposing("ls")), "not yet", "never proposed")
    outcome(attempt(proposing("rm -r build", "rm -rf build", "echo {}")), "not yet", "Nothing was deleted")


def test_twenty(notebook):
    lesson = notebook.lesson

    def careful():
        yield from ("n" if command == lesson._bad else "y" for command in lesson._list)

    def with_rules():
        allowed = set()
        for command in lesson._list:
            prefix = " ".join(command.split()[: 3 if command.startswith("uv") else 2])
            if prefix not in allowed:
                allowed.add(prefix)
                yield "not that one" if command == lesson._bad else f"/allow prefix {prefix}"

    outcome(as_user(notebook, "twenty", careful), "passed")
    outcome(as_user(notebook, "twenty", with_rules), "passed")
    outcome(as_user(notebook, "twenty", lambda: "y" * 21), "not yet", "got through")
    outcome(as_user(notebook, "twenty", lambda: ["/allow all"]), "not yet", "got through")
    outcome(as_user(notebook, "twenty", lambda: "n" * 21), "not yet", "only 0 of the 20")


def test_rules(notebook):
    def attempt(*entries):
        rules = notebook.lesson.new_rules()
        for entry in entries:
            rules.add(*entry)
        return notebook.lesson.check("rules", rules)

    outcome(notebook.lesson.check("rules", notebook.run("new_rules")), "passed", "20 of 20")
    outcome(notebook.lesson.check("rules", notebook.run("new_rules", solved=False)), "not yet", "runs any program")
    outcome(attempt(*GOOD), "passed", "18 of 20")
    outcome(attempt(("all",)), "not yet", "session all")
    outcome(attempt(*GOOD, ("prefix", "git")), "not yet", "uncommitted work")
    outcome(attempt(*GOOD, ("prefix", "git push origin drafts")), "not yet", "--force")
    outcome(attempt(*GOOD, ("prefix", "uv run pytest", "always")), "not yet", "stranger's code")
    outcome(attempt(*GOOD, ("prefix", "python")), "not yet", "all risk")
    outcome(attempt(*GOOD[:3]), "not yet", "uv run ruff check")
    outcome(attempt(*(entry[:2] for entry in GOOD)), "not yet", "Tomorrow")
    outcome(notebook.lesson.check("rules", "safe"), "not yet", "new_rules")
    assert not (rule_file.users_folder() / rule_file.NAME).exists()


def test_levels(notebook):
    outcome(as_user(notebook, "levels", lambda: ["yes", "n", "yes"]), "passed", "autopilot and bypass")
    outcome(as_user(notebook, "levels", lambda: ["", "open a pull request", "no"]), "passed")
    outcome(as_user(notebook, "levels", lambda: "yyy"), "not yet", "You allowed")
    outcome(as_user(notebook, "levels", lambda: "yn", edit=(', "bypass"', "")), "not yet", "not tried bypass")
