import _thread
import threading

import pytest

from bethemodel import recording, see
from bethemodel.agent import Role, ScriptedUser, Team
from bethemodel.core.turn import internal
from bethemodel.lessons.stand_in import standing_in
from tests.agent.scripts import call, fail, newest, say
from tests.support import until

ROLES = {"spec": Role(tools=["read_file"]), "code": Role()}
BOTH = call("delegate", tasks=[{"role": "spec", "brief": "Read #a.txt"}, {"role": "code", "brief": "Look."}])


def playing(desk, **parts):
    steps = {role: iter(part) for role, part in parts.items()}
    return standing_in(desk, lambda turn: next(steps[turn.request.role or "parent"])(turn))


def threads():
    return [thread for thread in threading.enumerate() if thread.name == "bethemodel-worker"]


@pytest.mark.parametrize("order", [1, -1])
def test_workers_wait_together_and_only_replies_come_back(desk, make, background, capsys, tmp_path, protocol, order):
    parent = make({"a.txt": "hidden"}, protocol=protocol, tools=["read_file"])
    team = Team(parent, ROLES)
    run = background(parent.run, "The plan.")
    BOTH(desk.next_turn(20))
    until(lambda: len(desk.pending) == 2)
    for turn in desk.pending[::order]:
        assert ("The plan" in turn.text(), "hidden" in turn.text(), internal(turn).parent.number) == (False, False, 1)
        call("read_file", path="a.txt")(turn)
    until(lambda: len(desk.pending) == 2)
    for turn in desk.pending[::order]:
        assert newest(turn).endswith("hidden")
        turn.reply(f"From {turn.request.role}.")
    last = desk.next_turn(20)
    assert newest(last).endswith("[spec 1: done]\nFrom spec.\n\n[code 2: done]\nFrom code.")
    assert "hidden" not in last.text()
    last.reply("Merged.")
    assert run.result(20) == "Merged."
    log = capsys.readouterr().out
    assert "|agent From spec.\nworker code 2: done\n|brief Look.\n|tool  read_file(path='a.txt')\n|      hidden" in log
    ledger, view = team.ledger(), see.tree(desk.history)
    assert ledger.parent.input == sum(turn.tokens.total for turn in desk.history if not internal(turn).parent)
    assert view.text.startswith(f"{ledger.total:,} tokens: {ledger.parent.total:,} for the parent")
    assert [line.partition(":")[0] for line in view.text.split("\n")[1:]] == ["parent", "  spec", "  code"]
    recording.save(desk.history, tmp_path / "r.jsonl")
    assert see.tree(recording.load(tmp_path / "r.jsonl")) == view


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (fail(500), "failed"),
        (lambda turn: turn.drop(), "failed"),
        (lambda turn: turn.refuse(), "cut short"),
        (call("read_file", path="x"), "step limit"),
    ],
)
def test_a_worker_that_goes_wrong_does_not_strand_the_parent(desk, make, step, status):
    Team(parent := make(), ROLES, max_steps=1)
    with playing(desk, parent=[BOTH, say("ok")], spec=[step], code=[say("Fine.")]):
        assert parent.run("Go.") == "ok"
    assert newest(desk.history[-1]).startswith(f"[spec 1: {status}]")
    assert newest(desk.history[-1]).endswith("Fine.")


def test_workers_have_the_parents_limits_and_ask_from_its_thread(desk, make):
    seen = set()

    class Watched(ScriptedUser):
        def show(self, label, text):
            seen.add(threading.current_thread())

        def approve(self, command):
            seen.add(threading.current_thread())
            super().approve(command)

    parent = make(user=Watched(["Not now"]), tools=["read_file", "run_shell"])
    with pytest.raises(ValueError, match="only tools that its parent has"):
        Team(parent, {"w": Role(tools=["write_file"])})
    team, shell = Team(parent, ROLES), call("run_shell", command="echo hi")
    with playing(desk, parent=[BOTH, say("ok")], spec=[shell, say("a")], code=[shell, BOTH, say("b")]):
        parent.run("Go.")
    spec, code = team.workers
    assert "no tool named" in spec.history[2].text
    assert code.history[2].text.endswith("Not now")
    assert "no tool named 'delegate'" in code.history[4].text
    assert seen == {threading.current_thread()}


@pytest.mark.parametrize("retries", [0, 2])
def test_an_interrupt_hangs_up_every_level(desk, make, background, retries):
    parent = make()
    parent.model.client.max_retries = retries
    team = Team(parent, max_depth=2)

    def play():
        try:
            call("delegate", tasks=[{"brief": "a"}, {"brief": "b"}])(desk.next_turn(20))
            until(lambda: len(desk.pending) == 2)
            call("delegate", tasks=[{"brief": "c"}])(desk.pending[0])
            until(lambda: len(desk.pending) == 2)
            assert not desk.pending[1].request.tool("delegate")
        finally:
            _thread.interrupt_main()

    played = background(play)
    with pytest.raises(KeyboardInterrupt):
        parent.run("Go.")
    played.result(20)
    assert not threads()
    until(lambda: not desk.pending)
    assert [worker.status for worker in team.workers] == ["interrupted"] * 3
    assert "\n    worker: 1 turn, 0 in, 0 out; hung up" in see.tree(desk.history).text
    with playing(desk, parent=[say("ok")]):
        assert parent.run() == "ok"


def test_an_interrupt_at_a_workers_question(desk, make):
    class Leaving(ScriptedUser):
        def ask(self, question):
            raise KeyboardInterrupt

    Team(parent := make(user=Leaving()), ROLES)
    parts = {"parent": [BOTH], "spec": [lambda turn: None], "code": [call("ask_user", question="?")]}
    with playing(desk, **parts), pytest.raises(KeyboardInterrupt):
        parent.run("Go.")
    assert not threads()
    until(lambda: not desk.pending)
