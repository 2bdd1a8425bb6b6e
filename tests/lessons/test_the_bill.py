import re

import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from bethemodel.lessons import the_bill
from bethemodel.tokens.charges import charges
from tests.lessons.harness import SEEDS, Notebook, assert_verdict

STAMPED = 'return f"{lesson.clock()}\\n{lesson.handbook}"'


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    return Notebook("06_the_bill", desk, request.param, monkeypatch)


def reading(*batches, answer="The fullest had {most} aboard."):
    """Reads the logs in these batches, such as "ab" and "c", then answers."""
    left = iter(batches)

    def policy(turn):
        if batch := next(left, ""):
            turn.reply(calls=[ToolCall("read_file", {"path": f"{letter}.log"}) for letter in batch])
        else:
            loads = re.findall(r"Passengers: (\d+)", turn.text()) or [""]
            turn.reply(answer.format(most=max(loads), least=min(loads), all=" ".join(loads)))

    return policy


def attempt(book, name, policy=None, **options):
    book.play(name, policy, **options)
    return book.lesson.check(name)


def test_nothing(book):
    for name in book.lesson.EXERCISES:
        assert_verdict(book.lesson.check(name), "not tried", "not_played")
    assert_verdict(book.lesson.picture(), "not tried", "nothing_to_draw")
    assert_verdict(book.run("lesson.forecast"), "not tried", "nothing_to_draw")


def test_the_reference_bears_out_the_prose(book):
    bills = {}
    codes = ["read_one_by_one", "cheaper", "cache_broken", "cache_repaired"]
    for name, code in zip(book.lesson.EXERCISES, codes, strict=True):
        assert_verdict(attempt(book, name), "passed", code)
        bills[name] = charges(book.lesson.turns(name))
    serial, batched, stamped, repaired = bills.values()
    assert max(serial, key=lambda charge: charge.cost) is serial[0]
    assert max(serial, key=lambda charge: charge.usage.input) is serial[-1]
    assert batched[-1].total < serial[-1].total < stamped[-1].total
    assert (stamped[1].cache.read, repaired[1].cache.read > 1000) == (0, True)
    description = book.lesson.picture().description
    assert re.findall(r"\$([\d.]+\d)", description) == [f"{bill[-1].total:.4f}" for bill in bills.values()]


def test_other_routes(book):
    assert_verdict(attempt(book, "serial", reading("c", "a", "a", "b")), "passed", "read_one_by_one")
    assert_verdict(attempt(book, "batched", reading("cb", "a")), "passed", "cheaper")
    assert_verdict(attempt(book, "stamped", reading("a", "bc", answer="最大は{most}人です")), "passed", "cache_broken")
    last = (STAMPED, "return lesson.handbook + lesson.clock()")
    assert_verdict(attempt(book, "repaired", solved=False, edit=last), "not yet", "changed_below_handbook", "1,024")


@pytest.mark.parametrize("name", the_bill.Lesson.EXERCISES)
def test_the_job_must_be_done(book, name):
    assert_verdict(attempt(book, name, reading("abc", answer="{all}")), "not yet", "several_counts")
    remembered = max(internal(book.lesson.turns(name)[-1]).outcome.text.split())
    assert_verdict(attempt(book, name, reading(answer=remembered)), "not yet", "not_in_request", remembered)
    assert_verdict(attempt(book, name, reading("ab")), "not yet", "logs_unread", "c.log")
    assert_verdict(attempt(book, name, reading("abc", answer="{least}")), "not yet", "wrong_count")


def test_mistakes_in_batching(book):
    assert_verdict(attempt(book, "serial", reading("abc")), "not yet", "not_one_by_one")
    assert_verdict(attempt(book, "batched"), "not yet", "nothing_to_compare")
    attempt(book, "serial")
    assert_verdict(book.lesson.check("batched"), "passed", "cheaper")
    assert_verdict(attempt(book, "batched", reading(*"abc")), "not yet", "not_batched")
    assert_verdict(attempt(book, "batched", reading("abcabc")), "not yet", "no_cheaper")


def test_mistakes_with_the_clock(book):
    assert_verdict(attempt(book, "stamped", edit=(STAMPED, "return lesson.handbook")), "not yet", "cache_not_broken")
    assert_verdict(attempt(book, "repaired", solved=False), "not yet", "handbook_not_cached")
    for edit, code in [
        ((STAMPED, "return lesson.handbook"), "time_missing"),
        ((STAMPED, "return lesson.handbook + 'It is 12:00:00.'"), "time_missing"),
        ((STAMPED, "return lesson.clock()"), "handbook_missing"),
    ]:
        assert_verdict(attempt(book, "repaired", solved=False, edit=edit), "not yet", code)
    attached = ("ask(task,", "ask(task + ' #a.log #b.log #c.log',")
    assert_verdict(attempt(book, "repaired", edit=attached), "not yet", "only_one_turn")


def test_the_forecast(desk, monkeypatch):
    book = Notebook("06_the_bill", desk, 1, monkeypatch)
    attempt(book, "serial")

    def costs(chart):
        return [float(cost) for cost in re.findall(r"\$([\d.]+\d)", chart.description)]

    session, fresh = costs(book.run("lesson.forecast"))
    plan = book.names["one_session"]
    own = charges(book.lesson.turns("serial"))
    assert costs(book.lesson.forecast(len(own), plan)) == [pytest.approx(own[-1].total, rel=0.03)]
    assert 3.5 < costs(book.lesson.forecast(2 * 469, plan))[0] / session < 4
    assert fresh < session
    assert fresh < costs(book.run("lesson.forecast", edit=("= 50,", "= 5,")))[1]
    assert_verdict(book.lesson.forecast(0, plan), "not yet", "bad_arguments")
    assert_verdict(book.lesson.forecast(5, lambda n, first, growth: -1), "not yet", "size_too_small")


def test_verdicts_compare_the_runs(book):
    alone = attempt(book, "stamped")
    assert (alone.code, alone.figures) == ("cache_broken", {})
    assert "batched" not in alone.message
    attempt(book, "serial")
    batched = attempt(book, "batched")
    assert_verdict(batched, "passed", "cheaper", "serial", "-50%")
    stamped = book.lesson.check("stamped")
    assert_verdict(stamped, "passed", "cache_broken", "batched", "+1%")
    assert batched.figures["money_change"] < 0 < stamped.figures["money_change"]


def test_a_cell_that_raises_after_its_last_turn_is_still_judged(book):
    with pytest.raises(ZeroDivisionError):
        book.play("serial", edit=("lesson.handbook)", "lesson.handbook); 1 / 0"))
    assert_verdict(book.lesson.check("serial"), "passed", "read_one_by_one")
