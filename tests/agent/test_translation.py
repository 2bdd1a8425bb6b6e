"""In another language the agent's words change, and its markers and ids do not."""

import json

import pytest

from bethemodel.agent import Rules, ScriptedUser, Team, Workspace, results, standard_tools
from bethemodel.i18n import using_language
from tests.agent.scripts import call, newest, say, script

pytestmark = pytest.mark.usefixtures("pseudo_language")
TEST = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        assert {}\n"


def descriptions(tool):
    return [
        tool.description,
        *(it["description"] for it in tool.parameters["properties"].values() if "description" in it),
    ]


def test_every_description_of_a_standard_tool_is_translated():
    translated = [text for tool in standard_tools(Workspace()).values() for text in descriptions(tool)]
    with using_language("en"):
        english = [text for tool in standard_tools(Workspace()).values() for text in descriptions(tool)]
    assert len(translated) == len(english) == 14
    assert set(translated).isdisjoint(english)


def test_results_keep_their_markers():
    passing, failing = (Workspace({"test_a.py": TEST.format(value)}) for value in (1, 0))
    assert (passing.tests_pass(), failing.tests_pass(), Workspace().tests_pass()) == (True, False, False)
    summary = failing.run_tests().splitlines()[-1]
    assert summary.startswith(results.TESTS_FAILED)
    assert "failed" not in summary
    shell = standard_tools(passing, ScriptedUser(["/allow exact", "n"], rules=Rules()))["run_shell"]
    assert results.exit_status(shell.run(json.dumps({"command": "exit 3"}))) == 3
    assert results.is_error(shell.run(json.dumps({"command": "exit 4"})))


def test_a_team_works_and_logs_in_the_language(desk, make, protocol, capsys):
    team = Team(parent := make(protocol=protocol, tools=[]))
    with script(desk, call("delegate", tasks=[{"brief": "見て"}]), say("見た"), say("終わり")):
        assert parent.run("調べて") == "終わり"
    assert newest(desk.history[-1]).endswith("[worker 1: done]\n見た")
    assert [worker.status for worker in team.workers] == ["done"]
    shown = "\n".join([capsys.readouterr().out, repr(team.ledger()), repr(parent.context())])
    assert [word for word in ("user", "agent", "Waiting", "|brief", "done\n", "parent", "token") if word in shown] == []
    assert [turn.number for turn in desk.history if "You are" in turn.text() or "Give tasks" in turn.text()] == []
