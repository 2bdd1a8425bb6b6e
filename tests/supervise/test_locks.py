import json
import os
import sys
import threading
from pathlib import Path

import pytest

from bethemodel.supervise.locks import Busy, hold, holders

CONTENDER = """
import os, time
from bethemodel.supervise.locks import hold
print("ready"); input()
for _ in range(10):
    with hold("publish"):
        os.mkdir("inside")  # fails if another is in here
        count = len(os.listdir("done"))
        time.sleep(0.002)
        os.mkdir(f"done/{count}")
        os.rmdir("inside")
"""
HOLDER = "from bethemodel.supervise.locks import hold\nwith hold('publish', who='writer'):\n print('in'); input()"


def test_eight_processes_never_overlap(python):
    Path("done").mkdir()
    children = [python("-c", CONTENDER) for _ in range(8)]
    assert [child.stdout.readline() for child in children] == ["ready\n"] * 8
    for child in children:
        print(file=child.stdin, flush=True)
    assert [child.wait() for child in children] == [0] * 8
    assert len(list(Path("done").iterdir())) == 80


def test_killing_the_holder_frees_it(python, cli):
    child = python("-c", HOLDER)
    child.stdout.readline()
    [shown] = json.loads(cli("locks", "list", "--json").stdout)["locks"]
    assert (shown["name"], shown["who"]) == ("publish", "writer")
    with pytest.raises(Busy, match=f"'writer' .PID {shown['pid']}"), hold("publish", timeout=0.05):
        pass
    assert cli("locks", "run", "--timeout", "0", "publish", "--", "never-run").exit_code == 75
    child.kill()
    with hold("publish", who="next", timeout=60):
        assert [holder.who for holder in holders()] == ["next"]
    assert cli("locks", "list").output == "No lock is held.\n"


def test_listing_neither_disturbs_nor_invents_a_holder(background):
    with hold("idle"):
        pass
    stop = threading.Event()

    def watch():
        names = set()
        while not stop.wait(0.001):
            names |= {holder.name for holder in holders()}
        return names

    onlookers = [background(watch) for _ in range(3)]
    try:
        for _ in range(150):
            with hold("busy", timeout=0):
                pass
    finally:
        stop.set()
    assert all(onlooker.result() <= {"busy"} for onlooker in onlookers)


def test_any_name_is_only_a_name():
    names = ["../up", "a/b", "CON", "con", "公開", "x" * 5000, "a\nb\0", ".", " ", "\udc80"]
    held = [hold(name, timeout=0, folder="locks") for name in names]
    for lock in held:
        lock.__enter__()
    assert [holder.name for holder in holders("locks")] == sorted(names)
    assert [path.name for path in Path().iterdir()] == ["locks"]
    for lock in held:
        lock.__exit__(None, None, None)


def test_a_thread_does_not_wait_for_itself_and_others_are_kept_out(background):
    def take(timeout):
        with hold("a", timeout=timeout):
            pass

    with hold("a"):
        with pytest.raises(RuntimeError, match="itself"):
            take(None)
        with pytest.raises(Busy):
            take(0)
        assert isinstance(background(take, 0).exception(), Busy)
        assert len(holders()) == 1


def test_a_damaged_note_does_not_hide_a_held_lock():
    with hold("a", folder="."):
        next(Path().glob("*.json")).write_bytes(b"{")
        assert [holder.pid for holder in holders(".")] == [None]


def test_a_newer_note_says_to_upgrade_and_the_lock_holds():
    with hold("a", folder="."):
        next(Path().glob("*.json")).write_bytes(b'{"format": 2}')
        with pytest.raises(Busy, match="upgrade"), hold("a", folder=".", timeout=0):
            pass


def test_a_holder_may_be_named_by_a_number():
    with hold("a", who=7):
        assert [(holder.name, holder.who) for holder in holders()] == [("a", 7)]


def test_taking_a_lock_imports_nothing_slow(python):
    code = "import sys\nfrom bethemodel.supervise.locks import hold\nwith hold('a'):\n print(*sys.modules)"
    modules = set(python("-c", code).stdout.read().split())
    assert "filelock" in modules
    assert modules.isdisjoint({"pydantic", "openai", "wcwidth"})


def test_run_gives_the_commands_status_and_lets_go(cli):
    assert cli("locks", "run", "a", "--", sys.executable, "-c", "exit(9)").exit_code == 9
    assert cli("locks", "run", "a", "--", "./not-installed").exit_code == 2
    assert holders() == []


def test_the_lock_lasts_as_long_as_the_command(python, until):
    code = "import os, sys; print(os.getpid(), flush=True); sys.stdin.read()"
    wrapper = python("-m", "bethemodel", "locks", "run", "a", "--", sys.executable, "-c", code)
    pid = int(wrapper.stdout.readline())
    if os.name == "posix":  # Windows cannot share a lock with a child
        until(lambda: holders()[0].pid == pid)
        wrapper.kill()
        wrapper.wait()
        assert [holder.pid for holder in holders()] == [pid]
    wrapper.stdin.close()
    until(lambda: not holders())
