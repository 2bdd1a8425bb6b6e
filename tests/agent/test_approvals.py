import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from bethemodel.agent import Rule, Rules, ScriptedUser, Tool, ToolError, Workspace
from tests.agent.scripts import call, newest, say, script

PIECES = [*" ;&|<>`$(){}#!%^\n\r\t'\"\\*~=", "&&", "$(echo B)", "`echo B`", "echo B", " echo B", "x", " x", "$0"]
HARMLESS = [" ", "x", "'", '"', "\\", " echo B", "*", "'a b'", '"a b"']
ENDINGS = ["", " echo B"]
needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="There is no POSIX shell.")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize(
    "rest",
    ["x", "; b", " && b", " & b", " | b", " > f", " < f", " $(b)", " `b`", "\nb", "\rb", " %B%", " !B!", " ^x", " $B",
     " '&' b", "\u00a0x", " \uff06 b", "'x'", "\\ x"],
)  # fmt: skip
def test_a_prefix_covers_whole_words_of_a_simple_command(rest):
    rule = Rule("prefix", "git status")
    assert rule.covers("git status")
    assert rule.covers(" git  status -s 'a b' src\\*.py")
    assert not rule.covers("git status" + rest)


def some(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most)


def programs_run(command):
    """Run a command in a real shell. Return its status, the first argument of each `echo`, and the files made."""
    workspace = Workspace()
    reporting_echo = 'echo() { printf "%s\\n" "$1" >&2; }\n'
    done = subprocess.run(["sh", "-c", reporting_echo + command], cwd=workspace.root, capture_output=True, text=True)
    return done.returncode, done.stderr.splitlines(), workspace.files()


@needs_sh
def test_a_real_shell_runs_a_covered_command_as_one_echo():
    rule, completed = Rule("prefix", "echo A"), set()

    @settings(max_examples=400, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.filter_too_much])
    @given(some(HARMLESS, 4), some(PIECES, 2), st.sampled_from(ENDINGS))
    def check(harmless, pieces, ending):
        command = "echo A " + "".join([*harmless, *pieces, ending])
        assume(rule.covers(command))
        status, echoes, files = programs_run(command)
        assert not files
        if status == 0:
            assert echoes == ["A"]
            completed.add(command)
        else:  # an open quote, so nothing ran
            assert (status, {"A", "B"} & set(echoes)) == (2, set())

    check()
    assert len(completed) >= 100
    assert any("echo B" in command for command in completed)


@needs_sh
@pytest.mark.parametrize("piece", PIECES)
def test_no_single_piece_gets_a_second_program_past_a_prefix(piece):
    command = f"echo A {piece} echo B"
    _status, echoes, files = programs_run(command)
    did_more = "B" in echoes or bool(files)
    assert did_more or piece not in (";", "&&", "\n", "$(echo B)", "`echo B`", ">")  # so the probe does see them
    assert not (did_more and Rule("prefix", "echo A").covers(command))


@pytest.mark.parametrize("rule", [("prefix", ""), ("prefix", "a;"), ("prefix", "A=1"), ("all", "x"), ("any", "x")])
def test_bad_rules_are_refused(rule):
    with pytest.raises(ValueError, match=r"rule"):
        Rules().add(*rule)


@pytest.mark.parametrize(("kind", "text", "count"), [("exact", "ls -l", 1), ("prefix", "ls", 2), ("all", "", 3)])
@pytest.mark.parametrize(("scope", "reach"), [("session", 1), ("workspace", 2), ("always", 3)])
def test_the_nine_cells(tmp_path, kind, text, count, scope, reach):
    here = Workspace()
    views = [Rules(here, tmp_path / "r"), Rules(here, tmp_path / "r"), Rules(Workspace(), tmp_path / "r")]
    rule = views[0].add(kind, text, scope)
    allowed = [sum(bool(view.allowing(it)) for it in ("ls -l", "ls -a", "ls; b")) for view in views]
    assert allowed == [count] * reach + [0] * (3 - reach)
    views[0].remove(rule)
    assert not any(map(list, views))
    assert not here.files()
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "not valid JSON.*line 1"),
        ('{"version": 2}', "Upgrade"),
        ('{"version": 1, "rules": [{"kind": "all", "text": ""}]}', r"rules\[0\]\.workspace is missing"),
        ('{"version": 1, "rules": [{"kind": "all", "text": "", "workspace": null}, 3]}', r"rules\[1\]"),
        ('{"version": 1, "rules": [{"kind": "all", "text": "", "workspace": null, "until": 1}]}', "until"),
        ('{"version": 1, "rules": [{"kind": "prefix", "text": "a;", "workspace": "/elsewhere"}]}', "'a;'"),
        ('{"rules": []}', "version"),
    ],
)
def test_a_damaged_file_allows_nothing_and_is_kept(tmp_path, capsys, text, says):
    (tmp_path / "rules.json").write_text(text, encoding="utf-8")
    rules = Rules(folder=tmp_path)
    with pytest.raises(ToolError):
        ScriptedUser(["n"], rules=rules).approve("ls")
    assert "No stored rule is in use" in capsys.readouterr().out
    with pytest.raises(ValueError, match=says):
        rules.add("all", scope="always")
    assert (tmp_path / "rules.json").read_text(encoding="utf-8") == text


def test_any_text_survives_the_file(tmp_path):
    rule = Rules(folder=tmp_path).add("exact", "echo 猫 \udc80\n", "always")
    assert list(Rules(folder=tmp_path)) == [rule]


def test_writers_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Rules(folder=tmp_path).add("exact", f"c{n}", "always"), range(8)))
    assert len(list(Rules(folder=tmp_path))) == 8


@pytest.mark.parametrize("folder", ["home/approvals", "HOME/Approvals", "mine", "x/../mine"])
def test_file_tools_cannot_write_rules(tmp_path, folder):
    workspace = Workspace(folder=tmp_path)
    Rules(workspace, tmp_path / "mine")
    with pytest.raises(ToolError, match="approval rules"):
        workspace.write_file(f"{folder}/rules.json", "{}")
    workspace.write_file("mine2/rules.json", "{}")


def test_the_users_real_rules_are_not_read_by_default(tmp_path):
    Rules(folder=tmp_path / "home" / "approvals").add("all", scope="always")
    assert not Rules(Workspace()).allowing("ls")
    with pytest.raises(ValueError, match="somewhere to be kept"):
        Rules(Workspace()).add("all", scope="always")


def test_the_gate_in_front_of_a_simulated_shell():
    user, ran = ScriptedUser(["/allow prefix ls", "/allow prefix git log", "Use git diff"], rules=Rules()), []

    def run_shell(command: str) -> None:
        user.approve(command)
        ran.append(command)

    commands = ["git log", "git log -3", "git log; b"]
    results = [Tool(run_shell).run(json.dumps({"command": command})) for command in commands]
    assert (ran, user.asked) == (commands[:2], commands[::2])
    assert results[2].endswith("They said: Use git diff")
    assert list(user.rules) == [Rule("prefix", "git log")]


@pytest.mark.parametrize(("level", "asked"), [("default", 3), ("bypass", 1), ("autopilot", 0)])
def test_levels(desk, make, capsys, level, asked):
    user, shell = ScriptedUser(["y"] * 3, level=level), call("run_shell", command="echo hi")
    with script(desk, shell, shell, call("ask_user", question="Which?"), say("ok")):
        make(user=user).run("Go.")
    assert len(user.asked) == asked
    assert newest(desk.history[1]).startswith("hi")
    assert ("Autopilot" in newest(desk.history[3])) == (level == "autopilot")
    assert capsys.readouterr().out.count("\nwarn ") == (level != "default")
