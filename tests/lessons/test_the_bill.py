import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons import the_bill
from bethemodel.tokens.charges import charges
from tests.lessons.harness import SEEDS, Notebook, outcome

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
        outcome(book.lesson.check(name), "not tried")
    outcome(book.lesson.picture(), "not tried")
    outcome(book.run("lesson.forecast"), "not tried")


def test_the_reference_bears_out_the_prose(book):
    bills = {}
    for name in book.lesson.EXERCISES:
        outcome(attempt(book, name), "passed")
        bills[name] = charges(book.lesson.turns(name))
    serial, batched, stamped, repaired = bills.values()
    assert max(serial, key=lambda charge: charge.cost) is serial[0]
    assert max(serial, key=lambda charge: charge.usage.input) is serial[-1]
    assert batched[-1].total < serial[-1].total < stamped[-1].total
    assert (stamped[1].cache.read, repaired[1].cache.read > 1000) == (0, True)
    description = book.lesson.picture().description
    assert re.findall(r"\$([\d.]+\d)", description) == [f"{bill[-1].total:.4f}" for bill in bills.values()]


def test_other_routes(book):
    outcome(attempt(book, "serial", reading("c", "a", "a", "b")), "passed")
    outcome(attempt(book, "batched", reading("cb", "a")), "passed")
    outcome(attempt(book, "stamped", reading("a", "bc")), "passed")
    last = (STAMPED, "return lesson.handbook + lesson.clock()")
    outcome(attempt(book, "repaired", solved=False, edit=last), "passed", "still changes above the history")


@pytest.mark.parametrize("name", the_bill.Lesson.EXERCISES)
def test_the_job_must_be_done(book, name):
    outcome(attempt(book, name, reading("abc", answer="{all}")), "not yet", "only the largest")
    remembered = max(book.lesson.turns(name)[-1].outcome.text.split())
    outcome(attempt(book, name, reading(answer=remembered)), "not yet", "earlier try")
    outcome(attempt(book, name, reading("ab")), "not yet", "without seeing c.log")
    outcome(attempt(book, name, reading("abc", answer="{least}")), "not yet", "largest count was")


def test_mistakes_in_batching(book):
    outcome(attempt(book, "serial", reading("abc")), "not yet", "one file in each reply")
    outcome(attempt(book, "batched"), "not yet", "no bill to beat")
    attempt(book, "serial")
    outcome(book.lesson.check("batched"), "passed")
    outcome(attempt(book, "batched", reading(*"abc")), "not yet", "several calls")
    outcome(attempt(book, "batched", reading("abcabc")), "not yet", "no cheaper")


def test_mistakes_with_the_clock(book):
    outcome(attempt(book, "stamped", edit=(STAMPED, "return lesson.handbook")), "not yet", "a new time at the top")
    outcome(attempt(book, "repaired", solved=False), "not yet", "paid for in full")
    for edit, says in [
        ((STAMPED, "return lesson.handbook"), "no longer told"),
        ((STAMPED, "return lesson.handbook + 'It is 12:00:00.'"), "no longer told"),
        ((STAMPED, "return lesson.clock()"), "Keep all of"),
    ]:
        outcome(attempt(book, "repaired", solved=False, edit=edit), "not yet", says)
    attached = ("ask(task,", "ask(task + ' #a.log #b.log #c.log',")
    outcome(attempt(book, "repaired", edit=attached), "not yet", "nothing for the cache")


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
    outcome(book.lesson.forecast(0, plan), "not yet", "number of turns")
    outcome(book.lesson.forecast(5, lambda n, first, growth: -1), "not yet", "1 or more")


def test_verdicts_compare_the_runs(book):
    assert "Against" not in attempt(book, "stamped").message
    attempt(book, "serial")
    outcome(attempt(book, "batched"), "passed", '"serial" run: input tokens -50%, money -')
    outcome(book.lesson.check("stamped"), "passed", '"batched" run: input tokens +1%, money +')
