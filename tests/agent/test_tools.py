import codecs
import io
import json
import os
import py_compile
import signal
import subprocess
import sys
from typing import Annotated, Literal

import psutil
import pytest

from bethemodel.agent import Call, Result, ScriptedUser, Tool, ToolError, User, Workspace, standard_tools
from bethemodel.agent.results import reports_passing_tests
from tests.support import until

posix = pytest.mark.skipif(os.name != "posix", reason="Uses links or a POSIX shell.")
TEST = "import unittest, m\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(m.X, 6)\n"


def use(workspace, name, user=None, **arguments):
    return standard_tools(workspace, user or ScriptedUser(["y"]))[name].run(json.dumps(arguments))


def test_a_function_becomes_a_schema():
    def paint(colour: Annotated[Literal["red", "blue"], "Which."], coats: int | None = None) -> None:
        """Paint it."""
        raise RuntimeError("Out of paint.")

    tool = Tool(paint)
    assert (tool.description, tool.parameters["required"]) == ("Paint it.", ["colour"])
    assert tool.parameters["properties"] == {
        "colour": {"description": "Which.", "enum": ["red", "blue"], "type": "string"},
        "coats": {"type": "integer"},
    }
    assert "'red' or 'blue'" in tool.run('{"colour": "green"}')
    assert tool.run('{"colour": "red", "coats": null}') == "Error: RuntimeError: Out of paint."
    with pytest.raises(TypeError, match="type of `x`"):
        Tool(lambda x: x, name="f")


def test_reading_searching_and_editing():
    workspace = Workspace({"a/b.txt": "one\ntwo\fx\naaa\n", "__pycache__/c": ""})
    assert workspace.list_files() == "a/b.txt"
    assert workspace.read_file("a/b.txt", 2, 9, line_numbers=True) == "2: two\fx\n3: aaa"
    assert workspace.search("ONE") == "a/b.txt:1: one"
    assert "1 to 3" in use(workspace, "read_file", path="a/b.txt", start=4)
    for old, says in {"aa": "2 times", "three": "not in", "": "empty"}.items():
        assert says in use(workspace, "edit_file", path="a/b.txt", old=old, new="b")
    assert "Git's own" in use(workspace, "write_file", path=".git/config", content="")
    assert workspace.files() == {"a/b.txt": "one\ntwo\fx\naaa\n"}


@pytest.mark.parametrize("path", [r"\\host.invalid\share\a.txt", "//host.invalid/share/a.txt"])
def test_a_network_share_is_refused_before_it_is_looked_up(path, monkeypatch):
    workspace, looked_up = Workspace(), []
    monkeypatch.setattr(os.path, "realpath", lambda name, **_: looked_up.append(name) or name)
    assert "outside the project" in use(workspace, "read_file", path=path)
    assert looked_up == []


@posix
def test_paths_outside_are_refused(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "out.txt").write_bytes(b"private")
    for name, target in {"link": "../out.txt", "up": "..", "dangling": "../new.txt", "loop": "loop"}.items():
        (tmp_path / "in" / name).symlink_to(target)
    workspace = Workspace(folder=tmp_path / "in")
    for path in ["../out.txt", str(tmp_path / "out.txt"), "link", "up/out.txt", "dangling", "loop/../link"]:
        for name, more in {"read_file": {}, "write_file": {"content": ""}, "search": {"text": "p"}}.items():
            assert "outside the project" in use(workspace, name, path=path, **more)
    assert workspace.search("private").splitlines()[0] == "No matches."
    assert {file.name for file in tmp_path.iterdir()} == {"in", "out.txt"}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "code"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_endings(tmp_path, end, mark, code):
    file, workspace = tmp_path / "a", Workspace(folder=tmp_path)
    file.write_bytes(mark + f"é{end}b{end}".encode(code))
    workspace.edit_file("a", "é\nb", "猫\nc")
    assert file.read_bytes() == mark + f"猫{end}c{end}".encode(code)
    workspace.write_file("a", "x\n")
    assert file.read_bytes() == mark + f"x{end}".encode(code)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes.")
def test_a_written_file_keeps_its_mode_and_its_link_and_has_a_new_time(tmp_path):
    script, link, plain = tmp_path / "run.sh", tmp_path / "link.sh", tmp_path / "plain.txt"
    script.write_bytes(b"echo 1")
    script.chmod(0o750)
    os.utime(script, (1000, 1000))
    link.symlink_to(script)
    plain.touch()
    workspace = Workspace(folder=tmp_path)
    workspace.edit_file("link.sh", "echo 1", "")
    workspace.write_file("new.txt", "new")
    assert (script.read_bytes(), script.stat().st_mode & 0o777, link.is_symlink()) == (b"", 0o750, True)
    assert script.stat().st_mtime > 1000
    assert (tmp_path / "new.txt").stat().st_mode == plain.stat().st_mode
    assert workspace.list_files().split() == ["link.sh", "new.txt", "plain.txt", "run.sh"]


def test_a_legacy_encoding_is_left_alone(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9")
    with pytest.raises(ToolError, match="Save it as UTF-8"):
        Workspace(folder=tmp_path).write_file("a", "new")
    assert (tmp_path / "a").read_bytes() == b"caf\xe9"


def test_the_tests_see_a_same_size_edit_in_the_same_second():
    workspace = Workspace({"m.py": "X = 2 + 3\n", "tests/test_m.py": TEST})
    module = workspace.root / "m.py"
    py_compile.compile(module)
    before = module.stat()
    assert workspace.run_tests() == (
        "FAIL tests.test_m.T.test\n  tests/test_m.py:4: self.assertEqual(m.X, 6)\n  AssertionError: 5 != 6\n\n"
        "FAILED: 1 run, 1 failed."
    )
    workspace.edit_file("m.py", "+", "*")
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert workspace.tests_pass()


@pytest.mark.parametrize("source", ["X = (", "import os; os._exit(0)", "raise SystemExit", "from m import Y"])
def test_broken_code_does_not_pass(source):
    workspace = Workspace({"m.py": source, "test_m.py": TEST})
    report = workspace.run_tests()
    assert "FAILED" in report
    assert str(workspace.root) not in report


@pytest.mark.parametrize(
    ("file", "source", "name"),
    [
        ("test_more.py", "def test_two(): assert 0", "test_more.test_two"),
        ("test_more.py", "async def test_two(tmp_path): assert 0", "test_more.test_two"),
        ("more_test.py", "def test_two(): assert 0", "more_test.py"),
        ("test_more.py", "class TestMore:\n def test_two(self): assert 0", "test_more.TestMore.test_two"),
        ("test_more.py", "class U(unittest.TestCase):\n async def test(self): assert 0", "test_more.U.test"),
        ("test_more.py", "class U(unittest.TestCase):\n def test(self): yield", "test_more.U.test"),
    ],
)
def test_a_test_that_cannot_be_run_is_named_and_is_not_a_pass(file, source, name):
    report = Workspace({"m.py": "X = 6", "test_m.py": TEST, file: f"import unittest\n{source}"}).run_tests()
    assert f"NOT RUN {name}\n\n1 run, 0 failed, 1 not run." in report
    assert not reports_passing_tests(report)


def test_mixins_helpers_and_skips_still_pass_and_each_skip_is_named():
    source = """
import unittest
from m import test_data
class TestShared:
    def test_shared(self): pass
class A(TestShared, unittest.IsolatedAsyncioTestCase):
    async def test_awaited(self): pass
    @unittest.skip("not today")
    def test_later(self): pass
"""
    skipped_file = "import unittest\nraise unittest.SkipTest('no database')"
    workspace = Workspace({"m.py": "def test_data(): pass", "test_a.py": source, "test_b.py": skipped_file})
    workspace.write_file("load_test.py", "raise SystemExit('A script, which must not be imported.')")
    assert workspace.run_tests() == (
        "SKIPPED test_b.py: no database\nSKIPPED test_a.A.test_later: not today\n\nOK: 2 run, 0 failed."
    )


@pytest.mark.parametrize(
    "data",
    [
        "# café\nPORT".encode("cp1252"),
        "# 設定\nPORT".encode("shift_jis"),
        "PORT".encode("utf-16-le"),
        b"PORT" * 1_300_000,
    ],
    ids=["Windows-1252", "Shift JIS", "UTF-16 with no mark", "large"],
)
def test_search_names_the_files_that_it_skipped(tmp_path, data):
    (tmp_path / "other.py").write_bytes(data)
    (tmp_path / "plain.py").write_bytes(b"PORT = 1")
    note = "[1 path was skipped, as unreadable, too large or not UTF-8 text: other.py]"
    workspace = Workspace(folder=tmp_path)
    assert workspace.search("port") == f"plain.py:1: PORT = 1\n{note}"
    assert workspace.search("port", "other.py") == f"No matches.\n{note}"
    assert workspace.search("port", "plain.py") == "plain.py:1: PORT = 1"


def test_no_tests_is_not_a_pass():
    assert not Workspace().tests_pass()


@pytest.mark.parametrize("answer", ["Y", "yes", "OK", "\N{FULLWIDTH LATIN SMALL LETTER Y}", "はい"])
def test_each_way_of_saying_yes_allows_a_command(answer, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{answer}\n"))
    assert "made" in use(Workspace(), "run_shell", User(), command="echo made")


def test_the_shell_runs_only_what_is_allowed(capsys, monkeypatch):
    workspace, command = Workspace(), "echo hi > made"
    monkeypatch.setattr("sys.stdin", io.StringIO("yes, but later\n\n"))
    assert "They said: yes, but later" in use(workspace, "run_shell", User(), command=command)
    assert "did not allow" in use(workspace, "run_shell", User(), command=command)
    assert "Nobody is there" in use(workspace, "run_shell", User(), command=command)
    assert "Nobody is there" in use(workspace, "ask_user", User(), question="Which?")
    assert f"$ {command}\n" in capsys.readouterr().out
    assert not workspace.files()
    assert use(workspace, "run_shell", command=command) == "Exit status 0."
    assert workspace.read("made").strip() == "hi"


def test_control_characters_are_spelled_out(capsys):
    user = ScriptedUser(["y"])
    user.approve("a\r\x1b[2K\u202e\nb")
    user.show("agent", "\x07\ud800\nuser   hi")
    assert capsys.readouterr().out == (
        "run?   $ a\\r\\x1b[2K\\u202e\n       $ b\nuser   y\nagent  \\x07\\ud800\n       user   hi\n"
    )


def test_the_log_is_measured_in_columns(capsys):
    user, text = User(), "猫が港で寝ています。" * 9
    user.show("agent", text)
    wrapped = capsys.readouterr().out.splitlines()
    user.show_result(Result(Call("1", "read_file", "{}"), text))
    [shortened] = capsys.readouterr().out.splitlines()
    assert "".join(line[7:] for line in wrapped) == text
    assert [7 + 2 * len(line[7:]) <= 60 for line in wrapped] == [True] * 4
    assert shortened == " " * 7 + text[:25] + "..."


def test_the_shell_gets_no_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-value")
    output = use(Workspace(), "run_shell", command='python -c "import os; print(os.environ)"')
    assert "PATH" in output
    assert "dummy-value" not in output


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


# Its child is an orphan at once, and in a process group of its own, as after `timeout 100 server &`.
LEAVES_AN_ORPHAN = """python -c 'import subprocess; print(subprocess.Popen(["sleep", "100"], process_group=0).pid)'"""


@posix
@pytest.mark.parametrize(("ending", "timeout", "says"), [("wait", 2, "Stopped after 2 s"), ("exit 3", 30, "status 3")])
def test_nothing_is_left_running(ending, timeout, says):
    workspace = Workspace(timeout=timeout)
    assert says in use(workspace, "run_shell", command=f"sleep 100 & echo $! > pid; {ending}")
    until(lambda: has_ended(workspace.read("pid")))


@posix
def test_an_orphan_in_another_process_group_is_ended():
    pid = use(Workspace(), "run_shell", command=LEAVES_AN_ORPHAN).split()[0]
    until(lambda: has_ended(pid))


@posix
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_command_ends_with_its_caller(tmp_path, ending):
    code = """
import sys
from bethemodel._system.processes import run_command
run_command(sys.argv[1], sys.argv[2], 100)"""
    line = f"{LEAVES_AN_ORPHAN} > new; echo $$ >> new; mv new pids; sleep 100"
    with subprocess.Popen([sys.executable, "-c", code, line, tmp_path], start_new_session=True) as caller:
        until((tmp_path / "pids").exists, 60)
        started = [child.pid for child in psutil.Process(caller.pid).children()]
        os.killpg(caller.pid, getattr(signal, ending))
    orphan, shell = (tmp_path / "pids").read_bytes().split()
    until(lambda: all(map(has_ended, [orphan, shell, *started])), 60)


def test_endless_output_is_stopped():
    output = use(Workspace(), "run_shell", command='python -c "while True: print(999 * chr(120))"')
    assert "bytes of output" in output
    assert len(output) < 11_000
