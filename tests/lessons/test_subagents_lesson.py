import math
from types import SimpleNamespace

import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons.subagents.costs import find_comparison
from bethemodel.lessons.subagents.evidence import find_citations
from bethemodel.lessons.subagents.stand_ins import answer_any_seat
from bethemodel.lessons.subagents.world import CAUSES, CODE_FILE, SPEC_FILE, Mismatch
from tests.lessons.harness import SEEDS, Notebook, assert_verdict
from tests.room.seats import strangers

ALONE = 'room = Room(desk, host="0.0.0.0") if with_a_room else None'


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    book = Notebook("12_subagents", desk, request.param, monkeypatch)
    book.run("def new_agent")
    return book


def all_results(turn):
    return "\n".join(tool_results(turn))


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
        (seat(book.lesson.current_world(Mismatch)) if seat else answer_any_seat)(turn)

    book.play(name, policy)
    return book.lesson.check(name)


def line(world, name):
    return world.line_numbers[name]


def kg(world, name):
    return world.limits_kg[name]


def fix(world):
    return call("propose", line=line(world, CODE_FILE), kg=kg(world, SPEC_FILE))


def report(name):
    return lambda world: say(f"It is {kg(world, name)}kg, on line {line(world, name)} of {name}")


def test_nothing_is_not_tried(book):
    for name in ("split", "why", "alone"):
        assert_verdict(book.lesson.check(name), "not tried", "not_played")
    for verdict in (book.lesson.check("break_even"), book.lesson.picture(), book.lesson.costs()):
        assert_verdict(verdict, "not tried", "run_missing", "`split`")


def test_the_reference_passes_and_both_sides_are_counted(book):
    lesson = book.lesson
    assert_verdict(played(book, "split"), "passed", "fix_from_reports")
    billed = book.names["parent"].model.usages
    assert_verdict(played(book, "alone"), "passed", "fixed_alone")
    assert_verdict(
        played(book, "why"), "passed", "cause_from_worker"
    )  # out of order, it still has the files of `split`
    real = find_comparison(lesson._plays).costs()
    assert real.team.parent == sum(usage.input + usage.output for usage in billed)
    tree = repr(book.run("see.tree"))
    assert f"{real.team.parent:,} for the parent, {real.team.workers:,} for workers" in tree
    assert f"{real.team.workers:,} for workers" in lesson.picture().description
    assert real.team.parent + real.team.workers > real.alone.parent

    cost = book.run("lesson.costs()")
    assert_verdict(book.run('check("break_even"'), "passed", "right_turns")
    assert_verdict(book.run('check("break_even"', solved=False), "not tried", "no_answer")
    team, alone = cost.team, cost.alone
    counted = next(
        n for n in range(99) if team.parent + team.workers + n * team.context <= alone.parent + n * alone.context
    )
    assert_verdict(lesson.check("break_even", counted), "passed", "right_turns", counted)
    assert_verdict(lesson.check("break_even", counted - 1), "not yet", "rounded_down")
    parents_side = (team.parent - alone.parent) / (alone.context - team.context)
    assert_verdict(lesson.check("break_even", parents_side), "not yet", "workers_left_out")
    for wrong in (counted + 1, math.nan, math.inf):
        assert_verdict(lesson.check("break_even", wrong), "not yet", "wrong_turns")
    for wrong in ("9", True, list(range(99))):
        assert_verdict(lesson.check("break_even", wrong), "not yet", "not_a_number")


def test_a_parent_that_reads_the_files_too_never_catches_up(book):
    steps = [call("read_file", path=SPEC_FILE), call("read_file", path=CODE_FILE)]
    played(book, "split", parent_after=lambda world: steps.pop() if steps else answer_any_seat)
    played(book, "alone")
    assert_verdict(book.lesson.check("break_even", 5), "not yet", "never_catches_up")


def test_a_play_that_raises_is_judged_after_a_later_one(book):
    with pytest.raises(ZeroDivisionError):
        book.play("split", edit=('each file.")', 'each file."); 1 / 0'))
    assert_verdict(played(book, "alone"), "passed", "fixed_alone")
    assert_verdict(book.lesson.check("split"), "passed", "fix_from_reports")


def test_a_team_can_work_in_japanese(book):
    def report_in_japanese(name):
        return lambda world: say(f"{name} の {line(world, name)} 行目に{kg(world, name)}kgとあります。")

    verdict = played(
        book,
        "split",
        parent=lambda world: delegate(spec=f"仕様の{world.boat}の上限は？", code=f"コードの{world.boat}の上限は？"),
        spec_after=report_in_japanese(SPEC_FILE),
        code_after=report_in_japanese(CODE_FILE),
        parent_after=fix,
    )
    assert_verdict(verdict, "passed", "fix_from_reports")


def test_split_by_other_routes(book):
    def everything(turn):
        turn.reply(all_results(turn))

    verdict = played(
        book,
        "split",
        parent=lambda world: delegate(code="List all the limits.", spec=f"{world.boat.lower()}?"),
        code=lambda world: call("read_file", path=f"./{CODE_FILE}"),
        code_after=lambda world: everything,
        spec=lambda world: call("read_file", path=SPEC_FILE),
        spec_after=report(SPEC_FILE),
        parent_after=fix,
    )
    assert_verdict(verdict, "passed", "fix_from_reports")
    assert_verdict(played(book, "why"), "passed", "cause_from_history")


def test_a_failed_worker_can_be_replaced(book):
    failures = [lambda turn: turn.fail(400)]
    verdict = played(book, "split", spec=lambda world: failures.pop() if failures else answer_any_seat)
    assert_verdict(verdict, "passed", "fix_from_reports")


def stuffed(world):
    return lambda turn: turn.reply(
        calls=[ToolCall("propose", {"line": n, "kg": kg(world, SPEC_FILE)}) for n in range(12)]
    )


MISTAKES = {
    "too_few_workers": {"parent": lambda world: say("Done: evidence, action, verification, unknowns.")},
    "boat_not_in_brief": {
        "parent": lambda world: delegate(spec="Find the limit.", code=f"Find {world.boat}."),
        "spec": lambda world: call("read_file", path=SPEC_FILE),
        "spec_after": report(SPEC_FILE),
        "parent_after": fix,
    },
    "line_not_read": {"code": lambda world: say(f"{CODE_FILE}:{line(world, CODE_FILE)}"), "parent_after": fix},
    "line_not_cited": {"code_after": lambda world: say(str(kg(world, CODE_FILE))), "parent_after": fix},
    "limit_not_reported": {
        "spec_after": lambda world: say(f"{SPEC_FILE}:{line(world, SPEC_FILE)}"),
        "parent_after": lambda world: say("I cannot tell."),
    },
    "limit_unchanged": {
        "parent_after": lambda world: call("propose", line=line(world, CODE_FILE), kg=kg(world, CODE_FILE))
    },
    "wrong_limit": {"parent_after": lambda world: call("propose", line=line(world, CODE_FILE), kg=7)},
    "wrong_line": {"parent_after": lambda world: call("propose", line=1, kg=kg(world, SPEC_FILE))},
    "not_one_proposal": {"parent_after": stuffed},
}


def test_each_mistake_in_split_has_its_own_code(book):
    for code, seats in MISTAKES.items():
        assert_verdict(played(book, "split", **seats), "not yet", code)


def test_a_value_from_another_seat_is_caught_and_the_seat_is_named(book):
    cases = {"the parent": {"spec_after": lambda world: say("Found it.")}, "`code`": {"code": report(SPEC_FILE)}}
    for seat, seats in cases.items():
        verdict = played(book, "split", parent_after=fix, **seats)
        assert_verdict(verdict, "not yet", "not_in_request", seat, kg(book.lesson.current_world(Mismatch), SPEC_FILE))


def test_a_run_is_costed_if_it_did_the_job(book):
    assert_verdict(played(book, "split", **MISTAKES["boat_not_in_brief"]), "not yet", "boat_not_in_brief")
    assert_verdict(book.lesson.picture(), "not tried", "run_missing", "`alone`")
    played(book, "alone")
    assert book.lesson.costs().team.workers > 0
    for mistake in ("too_few_workers", "line_not_read", "wrong_limit"):
        played(book, "split", **MISTAKES[mistake])
        assert_verdict(book.lesson.costs(), "not tried", "run_missing", "`split`")


def test_a_room_of_strangers_does_the_job(book, capsys):
    def stranger(turn):
        """The stand-in, but it gives the fix in words: this parent has no `propose`."""
        sent = {}
        answer_any_seat(
            SimpleNamespace(request=turn.request, reply=lambda text="", calls=(): sent.update({text: calls}))
        )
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
    world = book.lesson.current_world(Mismatch)
    assert internal(book.desk.history[-1]).outcome.text == f"Line {line(world, CODE_FILE)}: {kg(world, SPEC_FILE)}"
    assert len(order) == 6
    assert len(set(order)) >= 3
    assert order[0] is not order[-1]
    shown = capsys.readouterr().out
    assert "for workers" in shown
    assert all(f"{boat} may carry" in shown for boat in world.boats)


def test_why(book):
    def read(world):
        return call("read_file", path=CODE_FILE)

    played(book, "split")
    cause = book.lesson.current_world(Mismatch).cause
    assert_verdict(
        played(book, "why", parent=lambda world: say(f"The {cause}.")), "not yet", "not_in_request", "the parent"
    )
    verdict = played(book, "why", parent=lambda world: delegate(code=f"Why {world.boat}? The {cause}?"))
    assert_verdict(verdict, "not yet", "not_in_request", cause)
    for code, seats in {
        "no_cause": {"parent": lambda world: say("I do not know.")},
        "not_in_request": {"parent": read, "parent_after": lambda world: say(" ".join(CAUSES))},
        "other_cause": {"parent": read, "parent_after": lambda world: lambda turn: turn.reply(all_results(turn))},
    }.items():
        assert_verdict(played(book, "why", **seats), "not yet", code)
    assert_verdict(played(book, "why", parent=read), "passed", "cause_from_file")


def test_alone(book):
    def one_at_a_time(turn):
        (answer_any_seat if SPEC_FILE in all_results(turn) else call("read_file", path=SPEC_FILE))(turn)

    seats = {"parent": lambda world: call("read_file", path=CODE_FILE), "parent_after": lambda world: one_at_a_time}
    verdict = played(book, "alone", **seats)
    assert_verdict(verdict, "passed", "fixed_alone")
    assert verdict.figures == {"requests": 3}
    old = book.lesson.current_world(Mismatch)
    assert old.boat in user_messages(book.lesson.turns("alone")[0])[-1]
    assert_verdict(played(book, "alone", parent_after=lambda world: fix(old)), "not yet", "not_in_request")
    assert old.boat not in book.lesson.task
    verdict = played(book, "alone", parent=lambda world: call("read_file", path=SPEC_FILE), parent_after=fix)
    assert_verdict(verdict, "not yet", "line_guessed")
    verdict = played(
        book, "alone", parent=lambda world: call("propose", line="x"), parent_after=lambda world: say("OK")
    )
    assert_verdict(verdict, "not yet", "not_one_proposal")
    book.play("alone", edit=("new_agent().run", "agent = new_agent(); Team(agent, ROLES); agent.run"))
    assert_verdict(book.lesson.check("alone"), "not yet", "had_workers")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("`spec.md:7`: 645", {7}),
        ("SPEC.md, line 7", {7}),
        ("spec.md: 7", {7}),
        ("lines 5-7 in spec.md", {5, 6, 7}),
        ("spec.md の 7 行目", {7}),
        ("spec.mdの５〜７行目に645kg", {5, 6, 7}),
        ("spec.md の 645 kg", set()),
        ("spec.md: 645 kg", set()),
    ],
)
def test_citations_as_people_write_them(text, lines):
    assert find_citations(text) == {(SPEC_FILE, number) for number in lines}
