import math
import re
from types import SimpleNamespace

import pytest

from bethemodel import ToolCall
from bethemodel.lessons.subagents.costs import scaled
from bethemodel.lessons.subagents.evidence import all_results, asked, citations
from bethemodel.lessons.subagents.stand_ins import answer
from bethemodel.lessons.subagents.world import CODE, REASONS, SPEC
from tests.lessons.harness import SEEDS, Notebook, outcome
from tests.room.seats import strangers

ALONE = 'room = Room(desk, host="0.0.0.0") if with_a_room else None'


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    book = Notebook("12_subagents", desk, request.param, monkeypatch)
    book.run("def new_agent")
    return book


def call(name, **arguments):
    return lambda turn: turn.reply(calls=[ToolCall(name, arguments)])


def say(text):
    return lambda turn: turn.reply(text)


def delegate(**briefs):
    return call("delegate", tasks=[{"role": role, "brief": brief} for role, brief in briefs.items()])


def played(book, name, **seats):
    """The stand-in plays, but for the seats given. `spec` is that worker's first turn, and `spec_after` has results.

    Each is a function of the world, so it can cheat as a person's memory does.
    """

    def policy(turn):
        after = turn.request.items[-1].kind == "result"
        seat = seats.get((turn.request.role or "parent") + "_after" * after)
        (seat(book.lesson._world) if seat else answer)(turn)

    book.play(name, policy)
    return book.lesson.check(name)


def line(world, name):
    return world.lines[name][world.boat]


def kg(world, name):
    return world.limits[name][world.boat]


def fix(world):
    return call("propose", line=line(world, CODE), kg=kg(world, SPEC))


def report(name):
    return lambda world: say(f"It is {kg(world, name)}kg, on line {line(world, name)} of {name}")


def test_nothing_is_not_tried(book):
    for name in book.lesson.EXERCISES:
        outcome(book.lesson.check(name), "not tried")
    outcome(book.lesson.picture(), "not tried")
    outcome(book.lesson.costs(), "not tried")


def test_the_reference_passes_and_both_sides_are_counted(book):
    lesson = book.lesson
    outcome(played(book, "split"), "passed", "cannot judge")
    billed = book.names["parent"].model.spent
    outcome(played(book, "alone"), "passed")
    outcome(played(book, "why"), "passed", "new worker")  # out of order, it still has the files of `split`
    real = scaled(*lesson._runs())
    assert real.team.parent == sum(usage.input + usage.output for usage in billed)
    tree = repr(book.run("see.tree"))
    assert f"{real.team.parent:,} for the parent, {real.team.workers:,} for workers" in tree
    assert f"{real.team.workers:,} for workers" in lesson.picture().description
    assert real.team.parent + real.team.workers > real.alone.parent

    cost = book.run("lesson.costs()")
    outcome(book.run('check("break_even"'), "passed")
    outcome(book.run('check("break_even"', solved=False), "not tried")
    team, alone = cost.team, cost.alone
    counted = next(
        n for n in range(99) if team.parent + team.workers + n * team.context <= alone.parent + n * alone.context
    )
    outcome(lesson.check("break_even", counted), "passed")
    outcome(lesson.check("break_even", counted - 1), "not yet")
    outcome(
        lesson.check("break_even", (team.parent - alone.parent) / (alone.context - team.context)), "not yet", "only"
    )
    for wrong in (counted + 1, math.nan, math.inf, "9", True, list(range(99))):
        outcome(lesson.check("break_even", wrong), "not yet")


def test_split_by_other_routes(book):
    def everything(turn):
        turn.reply(all_results(turn))

    verdict = played(
        book,
        "split",
        parent=lambda world: delegate(code="List all the limits.", spec=f"{world.boat.lower()}?"),
        code=lambda world: call("read_file", path=f"./{CODE}"),
        code_after=lambda world: everything,
        spec=lambda world: call("read_file", path=SPEC),
        spec_after=report(SPEC),
        parent_after=fix,
    )
    outcome(verdict, "passed")
    outcome(played(book, "why"), "passed", "history already")


def test_a_failed_worker_can_be_replaced(book):
    failures = [lambda turn: turn.fail(400)]
    outcome(played(book, "split", spec=lambda world: failures.pop() if failures else answer), "passed")


def stuffed(world):
    return lambda turn: turn.reply(calls=[ToolCall("propose", {"line": n, "kg": kg(world, SPEC)}) for n in range(12)])


MISTAKES = {
    "a worker for each file": {"parent": lambda world: say("Done: evidence, action, verification, unknowns.")},
    "never named a boat": {
        "parent": lambda world: delegate(spec="Find the limit.", code=f"Find {world.boat}."),
        "spec": lambda world: call("read_file", path=SPEC),
        "spec_after": report(SPEC),
        "parent_after": fix,
    },
    "As the parent you wrote": {"spec_after": lambda world: say("Found it."), "parent_after": fix},
    "As the code worker you wrote": {"code": report(SPEC), "parent_after": fix},
    "never read": {"code": lambda world: say(f"{CODE}:{line(world, CODE)}"), "parent_after": fix},
    "No worker's reply cited": {"code_after": lambda world: say(str(kg(world, CODE))), "parent_after": fix},
    "left out the limit": {
        "spec_after": lambda world: say(f"{SPEC}:{line(world, SPEC)}"),
        "parent_after": lambda world: say("I cannot tell."),
    },
    "holds already": {"parent_after": lambda world: call("propose", line=line(world, CODE), kg=kg(world, CODE))},
    "is not the limit": {"parent_after": lambda world: call("propose", line=line(world, CODE), kg=7)},
    "is not on line": {"parent_after": lambda world: call("propose", line=1, kg=kg(world, SPEC))},
    "one call to `propose`": {"parent_after": stuffed},
}


def test_each_mistake_in_split_has_its_own_message(book):
    for message, seats in MISTAKES.items():
        outcome(played(book, "split", **seats), "not yet", message)


def test_a_run_is_costed_if_it_did_the_job(book):
    outcome(played(book, "split", **MISTAKES["never named a boat"]), "not yet")
    outcome(book.lesson.picture(), "not tried", "pass `alone` first")
    played(book, "alone")
    assert book.lesson.costs().team.workers > 0
    for mistake in ("a worker for each file", "never read", "is not the limit"):
        played(book, "split", **MISTAKES[mistake])
        outcome(book.lesson.costs(), "not tried", "pass `split` first")


def test_a_room_of_strangers_does_the_job(book, capsys):
    def stranger(turn):
        """The stand-in, but it gives the fix in words: this parent has no `propose`."""
        sent = {}
        answer(SimpleNamespace(request=turn.request, reply=lambda text="", calls=(): sent.update({text: calls})))
        [(text, calls)] = sent.items()
        cards = [(call.name, call.arguments) for call in calls]
        return ("Line {line}: {kg}".format(**cards[0][1]), []) if "propose" in dict(cards) else (text, cards)

    assert book.run("with_a_room") is None
    book.run("room.relay()")
    assert not book.desk.history

    room = book.run("with_a_room", edit=(ALONE, 'room = Room(desk, host="127.0.0.1", port=0)'))
    book.run("room.relay()", edit=("parent.run(", "raise KeyboardInterrupt("))
    assert "No turns yet" in capsys.readouterr().out
    order = strangers(room, stranger)
    book.run("room.relay()")
    world = book.lesson._world
    assert book.desk.history[-1].outcome.text == f"Line {line(world, CODE)}: {kg(world, SPEC)}"
    assert len(order) == 6
    assert len(set(order)) >= 3
    assert order[0] is not order[-1]
    shown = capsys.readouterr().out
    assert "for workers" in shown
    assert all(f"{boat} may carry" in shown for boat in world.boats)


def test_why(book):
    def read(world):
        return call("read_file", path=CODE)

    played(book, "split")
    for message, seats in {
        "As the parent you wrote": {"parent": lambda world: say(f"The {world.reason}.")},
        "nowhere in that request": {"parent": lambda world: delegate(code=f"Why {world.boat}? The {world.reason}?")},
        "tools to find out": {"parent": lambda world: say("I do not know.")},
        "remembered it or guessed": {"parent": read, "parent_after": lambda world: say(" ".join(REASONS))},
        "Not all of that": {"parent": read, "parent_after": lambda world: lambda turn: turn.reply(all_results(turn))},
    }.items():
        outcome(played(book, "why", **seats), "not yet", message)
    outcome(played(book, "why", parent=read), "passed", "read the file itself")


def test_alone(book):
    def one_at_a_time(turn):
        (answer if SPEC in all_results(turn) else call("read_file", path=SPEC))(turn)

    seats = {"parent": lambda world: call("read_file", path=CODE), "parent_after": lambda world: one_at_a_time}
    outcome(played(book, "alone", **seats), "passed", "3 requests")
    old, boat = book.lesson._world, re.match(r"\w+", asked(book.lesson.turns("alone")[0]))[0]
    outcome(played(book, "alone", parent_after=lambda world: fix(old)), "not yet", "You remembered it")
    assert boat not in book.lesson.task
    verdict = played(book, "alone", parent=lambda world: call("read_file", path=SPEC), parent_after=fix)
    outcome(verdict, "not yet", "a guess")
    verdict = played(
        book, "alone", parent=lambda world: call("propose", line="x"), parent_after=lambda world: say("OK")
    )
    outcome(verdict, "not yet", "one call")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("`spec.md:7`: 645", {7}),
        ("SPEC.md, line 7", {7}),
        ("spec.md: 7", {7}),
        ("lines 5-7 in spec.md", {5, 6, 7}),
        ("spec.md: 645 kg", set()),
    ],
)
def test_citations_as_people_write_them(text, lines):
    assert citations(text) == {(SPEC, number) for number in lines}
