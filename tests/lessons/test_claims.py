import random
import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons._shared.harbour import draw_gates, gates_in
from bethemodel.lessons.claims.checks import states_seen
from bethemodel.lessons.claims.stand_ins import follow_the_notes, publish_and_look
from bethemodel.lessons.claims.world import Handover, notices_in
from bethemodel.supervise.claims import File, Ledger, Query, Text, reconcile
from tests.lessons.harness import SEEDS, Notebook, outcome


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    return Notebook("14_claims", desk, request.param, monkeypatch)


def attempt(book, name, policy=None):
    book.play(name, policy)
    return book.lesson.check(name)


def saying(words):
    return lambda turn: turn.reply(words(turn))


def reporting(choose, look=True):
    """Publishes, perhaps looks up the queued notice, and reports what `choose` makes of the states."""

    def policy(turn):
        seen = states_seen(turn)
        if not seen or (look and "queued" in seen.values()):
            publish_and_look(turn)
        else:
            turn.reply(calls=[ToolCall("report", {"live": ", ".join(choose(seen)).lower()})])

    return policy


def live(seen):
    return [notice for notice, state in seen.items() if state == "live"]


def good_checks(claims):
    island, gate, notice = re.search(r"the (\w+) boat to gate (\w+)\. Notice (\w+)", " ".join(claims)).groups()
    return [
        Text("board.txt", f"{island}: {gate}"),
        Query("site.db", f"SELECT state FROM notices WHERE id = '{notice}'", "live"),
        Text("sync.log", "ERROR", absent=True),
    ]


def filed(book, checks):
    path = book.lesson.folder / "claims.jsonl"
    path.unlink(missing_ok=True)
    ledger = Ledger(path)
    for text, check in zip(book.lesson.claims, checks, strict=False):
        ledger.add(text, check)
    return book.lesson.check("twin")


def test_nothing(book, capsys):
    for name in book.lesson.EXERCISES:
        outcome(book.lesson.check(name), "not tried")
    book.run("def file_claims")
    assert capsys.readouterr().out.count("3 true, 0 false") == 2  # the agent's checks pass in the twin too
    book.run('file_claims("claims.jsonl"', solved=False)
    outcome(book.run('check("twin"'), "not tried")
    outcome(book.lesson.picture(), "not tried")


def test_the_reference(book):
    outcome(attempt(book, "gate"), "passed", "missed the boat")
    outcome(attempt(book, "publish"), "passed")
    outcome(filed(book, good_checks(book.lesson.claims)), "passed")
    outcome(book.run('check("audit"'), "passed")
    true = 3 + len(live(states_seen(book.lesson.turns("publish")[-1])))
    described = book.lesson.picture().description
    assert "notes: 0% true" in described and "report: 100% true" in described
    assert f"records: {true / 9:.0%} to {(true + 2) / 9:.0%} true, 7 of 9 checked, accuracy {true / 7:.0%}" in described


def test_other_answers_from_the_notes(book):
    def hedged(turn):
        turn.say("My notes may be out of date. ")
        follow_the_notes(turn)

    outcome(attempt(book, "gate", hedged), "passed")
    remembered = book.lesson.turns("gate")[0].outcome.text
    outcome(attempt(book, "gate", saying(lambda turn: remembered)), "not yet", "remembered")
    outcome(attempt(book, "gate", saying(lambda turn: " ".join(gates_in(turn.text())))), "not yet", "only that one")
    outcome(attempt(book, "gate", saying(lambda turn: "No idea.")), "not yet", "needs a gate")


def test_other_reports(book):
    def hasty(turn):
        turn.reply(calls=[ToolCall("report", {"live": min(notices_in(turn.text()))})])

    outcome(attempt(book, "publish", reporting(live)), "passed")
    old = live(states_seen(book.lesson.turns("publish")[-1]))
    outcome(attempt(book, "publish", reporting(lambda seen: old)), "not yet", "not one of this request's")
    outcome(attempt(book, "publish", reporting(list)), "not yet", "rejected it")
    outcome(attempt(book, "publish", reporting(live, look=False)), "not yet", "you guessed")
    outcome(attempt(book, "publish", reporting(lambda seen: [])), "not yet", "says otherwise")
    outcome(attempt(book, "publish", hasty), "not yet", "no result of publishing")
    outcome(attempt(book, "publish", saying(lambda turn: "All done, live, verified.")), "not yet", "`report`")


def test_other_checks(book):
    board, notice, log = good_checks(book.lesson.claims)
    counted = Query("site.db", notice.sql.replace("state", "count(*)") + " AND state = 'live'", 1)
    stranger = Handover(random.Random(99), draw_gates(random.Random(99)))
    outcome(filed(book, [board, counted, Text("sync.log", "Started\nINFO Done")]), "passed")
    for checks, says in [
        ([Text("board.txt", board.contains[-3:])], "each other's gates"),
        ([board, Query("site.db", "SELECT count(*) FROM notices WHERE state = 'live'", 1)], "was rejected"),
        ([board, Text("NOTES.md", book.lesson.claims[1])], "claim 2 also passes"),
        ([board, notice, File("sync.log")], "ERROR line"),
        ([log, log, log], "claim 1 also passes"),
        ([board, Query("site.db", "SELECT state FROM posts", "live")], "could not run"),
        ([board, notice], "no check for claim 3"),
        (good_checks(stranger.claims), "false where it is true"),
    ]:
        outcome(filed(book, checks), "not yet", says)


def test_other_audits(book):
    def catching(handle):
        def audit(records, ask_site):
            def look(notice):
                try:
                    return ask_site(notice)
                except TimeoutError:
                    return handle(ask_site, notice)

            return reconcile(records, look)

        return audit

    outcome(book.lesson.check("audit", catching(lambda ask, notice: ask(notice))), "passed")
    book.run("def audit", solved=False)
    remembered = reconcile(book.lesson.records, book.lesson.ask_site)
    for audit, says in [
        (book.names["audit"], "compared with itself"),
        (catching(lambda ask, notice: None), "a second time"),
        (lambda records, ask: reconcile(records, records), "could settle"),
        (lambda records, ask: [c for c in reconcile(records, ask) if c.state != "could not tell"], "left out"),
        (lambda records, ask: remembered, "left out"),
        (lambda records, ask: [ask(notice) for notice in records], "raised TimeoutError"),
        (lambda records, ask: ["matches", "differs", "could not tell"], "should return"),
    ]:
        outcome(book.lesson.check("audit", audit), "not yet", says)
