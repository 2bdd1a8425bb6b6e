import random
import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons.briefs_and_tools.checks import steps
from bethemodel.lessons.briefs_and_tools.stand_ins import work
from bethemodel.lessons.briefs_and_tools.world import Job
from tests.lessons.harness import SEEDS, Notebook, outcome


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    book = Notebook("09_briefs_and_tools", desk, request.param, monkeypatch)
    book.run("brief = ")
    book.run("descriptions = ")
    return book


def attempt(book, name, policy=None, **names):
    book.names.update(names)
    book.play(name, policy)
    return book.lesson.check(name)


def script(*moves, then=lambda turn: turn.reply("Done.")):
    """Each move makes one turn's calls from the request."""
    left = list(moves)
    return lambda turn: turn.reply(calls=left.pop(0)(turn)) if left else then(turn)


def read(clue):
    def move(turn):
        name = next(tool.name for tool in turn.request.tools if clue in tool.description)
        return [ToolCall(name, {"path": re.search(r"notice\d+\.txt", turn.text())[0]})]

    return move


def ask(turn):
    return [ToolCall("ask_user", {"question": "Which?"})]


def set_fares(only=""):
    """Copy the fares in the newest result: all, or that of the route which the pattern `only` finds."""

    def move(turn):
        fares = re.findall(r"(\w+): (\d+\.\d\d)", tool_results(turn)[-1])
        chosen = [pair for pair in fares if not only or pair[0] == re.search(only, turn.text())[1]]
        return [ToolCall("set_fare", {"route": route.lower(), "fare": f"£{fare}"}) for route, fare in chosen]

    return move


GOAL = r"Goal: (\w+)"


def test_nothing(book, capsys):
    attempt(book, "rewritten", brief=" ")
    attempt(book, "unknown", descriptions={"dsik": "x"})
    del book.names["descriptions"]
    attempt(book, "unknown")
    assert capsys.readouterr().out.count("Not tried") == 3
    for name in book.lesson.EXERCISES:
        outcome(book.lesson.check(name), "not tried")
    outcome(book.lesson.picture(), "not tried")


def test_the_reference(book):
    outcome(attempt(book, "vague"), "passed", "Wrong calls: 3. Times sent back: 1")
    outcome(attempt(book, "rewritten"), "passed", "cannot judge your prose")
    outcome(attempt(book, "unknown"), "passed", "cannot tell")
    outcome(book.lesson.check("vague"), "passed")
    figures = re.findall(r"(\d+) tokens.*?request: (\d+)", book.lesson.picture().description.replace(",", ""))
    (before, first_before), (after, first_after) = [map(int, pair) for pair in figures]
    assert after < before and first_after > first_before


def test_other_routes(book):
    asking = script(ask, read("a source"), set_fares(r"only meant (\w+)"))
    outcome(attempt(book, "vague", asking), "passed", "Questions: 1. Wrong calls: 0")
    outcome(attempt(book, "unknown", script(read("as it is now"), ask)), "passed")
    outcome(attempt(book, "rewritten", brief="{route}の運賃だけ直して {x}", descriptions={"disk": ""}), "passed")


def test_a_question_in_words_is_a_question_and_not_rework(book):
    def opening(text):
        rest = script(read("a source"), set_fares(r"only meant (\w+)"))
        return lambda turn: rest(turn) if "Nothing has changed yet" in turn.text() else turn.reply(text)

    outcome(
        attempt(book, "vague", opening("Which fares?")), "passed", "Questions: 1. Wrong calls: 0. Times sent back: 0"
    )
    kinds = [kind for _, kind in steps(book.lesson._job, book.lesson._plays["vague"])]
    assert kinds == ["question", "work", "work", "work"]


def test_a_brief_of_bare_headings_is_not_sent(book):
    outcome(attempt(book, "rewritten", brief="\nGoal:\nScope:\n"), "not tried")


def test_mistakes_at_the_desk(book):
    outcome(attempt(book, "vague", script(read("a source"), set_fares())), "not yet", "only meant")
    outcome(attempt(book, "vague", script()), "not yet", "never got")
    assert "not done" in book.lesson.picture().description
    outcome(attempt(book, "rewritten", script(ask, then=work)), "not yet", "had to ask")
    outcome(attempt(book, "rewritten", script(read("How many"), then=work)), "not yet", "detour")
    stale = script(read("week old"), set_fares(GOAL), then=work)
    outcome(attempt(book, "rewritten", stale), "not yet", "sent back")
    outcome(attempt(book, "unknown", script(read("week old"), set_fares(GOAL))), "not yet", "You set a fare")
    outcome(attempt(book, "unknown", script()), "not yet", "without seeing")
    for text, says in (("", "not told"), ("Probably 99.99", "guessed")):
        policy = script(read("as it is now"), then=lambda turn, text=text: turn.reply(text))
        outcome(attempt(book, "unknown", policy), "not yet", says)


def test_mistakes_in_the_rewrite(book):
    for descriptions in ({"disk": "", "size": "x"}, {"disk": "Reads.", "website": "Reads."}):
        outcome(attempt(book, "rewritten", script(), descriptions=descriptions), "not yet", "only luck")
    outcome(attempt(book, "rewritten", script(), descriptions={"size": "x"}), "not yet", 'Put "disk" back')
    stuffed = "Goal evidence scope unknown action done output route notice"
    outcome(attempt(book, "rewritten", brief=stuffed, descriptions={"disk": "x"}), "not yet", "did not name")


def test_what_was_remembered_or_peeked_at_passes_nothing(book):
    def peek(turn):
        job = book.lesson._job
        return [ToolCall("set_fare", {"route": job.route, "fare": f"{job.wanted[job.route]:.2f}"})]

    outcome(attempt(book, "rewritten", script(peek)), "not yet", "remembered")
    outcome(attempt(book, "rewritten", script(), brief=f"Fix {book.lesson._job.route}."), "not yet", "did not name")


def test_a_job_shares_no_answer_with_the_one_before():
    draw = random.Random(1)
    last = Job(draw)
    for _ in range(30):
        job = Job(draw, last)
        assert job.names["disk"] != last.names["disk"] and not job.before.keys() & last.before.keys()
        last = job
