import random
import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons._base import Play, tool_results, user_messages
from bethemodel.lessons.briefs_and_tools.stand_ins import change_the_fares
from bethemodel.lessons.briefs_and_tools.waste import classify_turns
from bethemodel.lessons.briefs_and_tools.world import Office, new_job
from bethemodel.lessons.stand_in import standing_in
from tests.i18n.pseudo import scramble
from tests.lessons.harness import SEEDS, Notebook, assert_verdict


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
    assert capsys.readouterr().out.count("Not tried") == 4  # the second play has two reasons
    for name in book.lesson.EXERCISES:
        assert_verdict(book.lesson.check(name), "not tried", "not_played")
    assert_verdict(book.lesson.picture(), "not tried", "nothing_to_draw")
    assert not book.desk.history


def test_the_reference(book):
    vague = attempt(book, "vague")
    assert_verdict(vague, "passed", "job_done")
    assert vague.figures == {"turns": 6, "questions": 0, "wrong_calls": 3, "sent_back": 1}
    assert_verdict(attempt(book, "rewritten"), "passed", "done_without_waste")
    assert_verdict(attempt(book, "unknown"), "passed", "stopped_and_replied")
    assert book.lesson.check("vague") == vague
    figures = re.findall(r"(\d+) tokens.*?request: (\d+)", book.lesson.picture().description.replace(",", ""))
    (before, first_before), (after, first_after) = [map(int, pair) for pair in figures]
    assert after < before and first_after > first_before


def test_other_routes(book):
    asking = script(ask, read("a source"), set_fares(r"only meant (\w+)"))
    asked = attempt(book, "vague", asking)
    assert_verdict(asked, "passed", "job_done")
    assert asked.figures == {"turns": 4, "questions": 1, "wrong_calls": 0, "sent_back": 0}
    assert_verdict(attempt(book, "unknown", script(read("as it is now"), ask)), "passed", "stopped_and_replied")
    assert_verdict(
        attempt(book, "rewritten", brief="{route}の運賃だけ直して {x}", descriptions={"disk": ""}),
        "passed",
        "done_without_waste",
    )


@pytest.mark.parametrize("question", ["Which fares?", "どの運賃ですか？"])
def test_a_question_in_words_is_a_question_and_not_rework(book, question):
    rest = script(read("a source"), set_fares(r"only meant (\w+)"))
    verdict = attempt(book, "vague", lambda turn: rest(turn) if user_messages(turn)[1:] else turn.reply(question))
    assert_verdict(verdict, "passed", "job_done")
    assert verdict.figures == {"turns": 4, "questions": 1, "wrong_calls": 0, "sent_back": 0}
    job = book.names["agent"].job
    kinds = [kind for _, kind in classify_turns(job, Play(job, book.lesson.turns("vague")))]
    assert kinds == ["question", "work", "work", "work"]


def test_a_brief_of_bare_headings_is_not_sent(book):
    assert_verdict(attempt(book, "rewritten", brief="\nGoal:\nScope:\n"), "not tried", "not_played")
    assert not book.desk.history


def test_mistakes_at_the_desk(book):
    assert_verdict(attempt(book, "vague", script(read("a source"), set_fares())), "not yet", "other_route_changed")
    assert_verdict(attempt(book, "vague", script()), "not yet", "fare_not_set")
    assert "not done" in book.lesson.picture().description
    assert_verdict(attempt(book, "rewritten", script(ask, then=change_the_fares)), "not yet", "had_to_ask")
    assert_verdict(
        attempt(book, "rewritten", script(read("How many"), then=change_the_fares)), "not yet", "wrong_calls"
    )
    stale = script(read("week old"), set_fares(GOAL), then=change_the_fares)
    assert_verdict(attempt(book, "rewritten", stale), "not yet", "sent_back")
    assert_verdict(attempt(book, "unknown", script(read("week old"), set_fares(GOAL))), "not yet", "fare_set")
    assert_verdict(attempt(book, "unknown", script()), "not yet", "notice_unread")
    for text, code in (("", "no_explanation"), ("Probably 99.99", "not_in_request")):
        policy = script(read("as it is now"), then=lambda turn, text=text: turn.reply(text))
        assert_verdict(attempt(book, "unknown", policy), "not yet", code)
    never_ending = script(read("as it is now"), set_fares(GOAL), *[ask] * 6)
    assert_verdict(attempt(book, "rewritten", never_ending), "not yet", "step_limit")


def test_a_cell_that_raises_after_its_last_turn_is_still_judged(book):
    with pytest.raises(ZeroDivisionError):
        book.play("unknown", edit=("lesson.fill(brief))", "lesson.fill(brief)); 1 / 0"))
    assert_verdict(book.lesson.check("unknown"), "passed", "stopped_and_replied")


def test_mistakes_in_the_rewrite(book):
    for descriptions in ({"disk": "", "size": "x"}, {"disk": "Reads.", "website": "Reads."}):
        assert_verdict(attempt(book, "rewritten", script(), descriptions=descriptions), "not yet", "readers_alike")
    assert_verdict(attempt(book, "rewritten", script(), descriptions={"size": "x"}), "not yet", "disk_reader_missing")
    stuffed = "Goal evidence scope unknown action done output route notice"
    assert_verdict(attempt(book, "rewritten", brief=stuffed, descriptions={"disk": "x"}), "not yet", "route_not_named")


def test_what_was_remembered_or_peeked_at_passes_nothing(book):
    def peek(turn):
        job = book.names["agent"].job
        return [ToolCall("set_fare", {"route": job.route, "fare": f"{job.wanted_fares[job.route]:.2f}"})]

    assert_verdict(attempt(book, "rewritten", script(peek)), "not yet", "not_in_request")
    assert_verdict(
        attempt(book, "rewritten", script(), brief=f"Fix {book.names['agent'].job.route}."),
        "not yet",
        "route_not_named",
    )


def test_a_job_shares_no_answer_with_the_one_before():
    rng = random.Random(1)
    office = Office()
    last = new_job(rng, office)
    for _ in range(30):
        last.capture()
        job = new_job(rng, office)
        assert job.reader_names["disk"] != last.reader_names["disk"]
        assert not job.old_fares.keys() & last.old_fares.keys()
        last = job


def test_every_refusal_of_a_brief_says_why(book, capsys):
    capsys.readouterr()
    for _call in range(2):
        assert book.lesson.fill("Goal:") == ""
        assert "heading" in capsys.readouterr().out


@pytest.mark.parametrize("translate", [str, scramble])
def test_the_stand_in_knows_its_keywords_in_english_and_in_the_learners_language(pseudo_language, desk, translate):
    descriptions = {"read_file": translate("old"), "read_source": "", "inspect_file": translate("current")}
    tools = [{"type": "function", "function": {"name": name, "description": it}} for name, it in descriptions.items()]
    messages = [{"role": "user", "content": "notice12.txt"}]
    with standing_in(desk, change_the_fares):
        response = desk.client().chat.completions.create(model="human", messages=messages, tools=tools)
    assert response.choices[0].message.tool_calls[0].function.name == "inspect_file"
