import re

import pytest

from bethemodel import ToolCall
from tests.lessons.harness import SEEDS, Notebook, outcome


@pytest.fixture(params=SEEDS)
def book(request, desk, monkeypatch):
    return Notebook("05_tokens", desk, request.param, monkeypatch)


def saying(*replies):
    """Sends each in turn: a text, a call, or a function of the turn that gives one."""
    left = iter(replies)

    def policy(turn):
        reply = next(left)
        reply = reply(turn) if callable(reply) else reply
        turn.reply(reply) if isinstance(reply, str) else turn.reply(calls=[reply])

    return policy


def line(book, policy=None):
    book.play("line", policy)
    return book.lesson.check("line")


def counted(turn):
    island = re.search(r"last boat to (\w+)", turn.text())[1]
    return f"It's line {turn.request.items[-1].text.splitlines().index(f'[{island}]') + 3}, I think."


def trim(book, policy=None, tools=("edit_file",), attach=None):
    lesson = book.lesson
    names = lesson.workspace.read("fares.toml").splitlines()
    starts = [names.index(f"[{island}]") + 1 for island in re.findall(r"fare to (\w+)", lesson.task)]
    attach = " ".join(f"#fares.toml:{start}-{start + 4}" for start in starts) if attach is None else attach
    edit = ('attach = "#fares.toml"', f"tools, attach = {tools and list(tools)!r} or tools, {attach!r}")
    book.play("trim", policy, solved=False, edit=edit)
    return lesson.check("trim")


def fares(book):
    """The fare to replace and the one to copy, from the disk: more than a model could know."""
    text = book.lesson.workspace.read("fares.toml")
    islands = re.findall(r"fare to (\w+)", book.lesson.task)
    return [re.search(rf"\[{island}\][^[]*car = (\d+)", text)[1] for island in islands]


def editing(book, new):
    def call(turn):
        old, right = fares(book)
        return ToolCall("edit_file", {"path": "fares.toml", "old": old, "new": new.format(right=right)})

    return saying(call, "Done.")


def test_nothing(book):
    for name in book.lesson.EXERCISES:
        outcome(book.lesson.check(name), "not tried")
    outcome(book.run('check("pairs"', solved=False), "not tried")
    outcome(book.lesson.picture(), "not tried")


def test_the_line_and_its_picture(book):
    outcome(line(book), "passed")
    read = book.lesson.turns("line")[-1].request.items[-1].text
    assert f"({book.lesson.count(read)} for {len(read)})" in book.lesson.picture().description


def test_other_ways_to_the_line(book):
    whole = ToolCall("read_file", {"path": "times.toml"})
    outcome(line(book, saying(whole, counted)), "passed")
    remembered = book.lesson.turns("line")[-1].outcome.text
    outcome(line(book, saying(whole, remembered)), "not yet", "It was line")
    outcome(line(book, saying(whole, " ".join(map(str, range(50))))), "not yet", "only the line's")
    outcome(line(book, saying(lambda turn: str(book.lesson.span[1] - 1))), "not yet", "guess or a memory")
    outcome(line(book, saying("Line 8")), "not yet", "top of the extract")
    outcome(line(book, saying("I cannot tell. It leaves at 22:10.")), "not yet", "no line number")


def test_pairs(book):
    lesson = book.lesson
    pairs = re.findall(r"A `(.+)`\s+B `(.+)`", lesson.pairs().message)
    assert all(lesson.count(a) != lesson.count(b) for a, b in pairs)
    right = ["AB"[lesson.count(a) > lesson.count(b)] for a, b in pairs]
    outcome(lesson.check("pairs", "".join(right)), "passed", f"1. A {lesson.count(pairs[0][0])}, B")
    outcome(lesson.check("pairs", [letter.lower() for letter in right]), "passed")
    outcome(lesson.check("pairs", ["AB"[len(a) > len(b)] for a, b in pairs]), "not yet", "fewer characters, but")
    outcome(lesson.check("pairs", "AB" * 6), "not yet", "6 letters")
    outcome(lesson.check("pairs", ["BA"["AB".index(right[0])], *right[1:]]), "not yet", "The others are right.")
    outcome(lesson.check("pairs", ["BA"["AB".index(it)] for it in right]), "not yet", "later pairs, 5 went wrong")
    outcome(lesson.check("pairs", 7), "not yet", "6 letters")
    outcome(type(lesson)(book.desk, "another run").check("pairs", right), "not yet", "In pair")


def test_trims_that_pass(book):
    outcome(trim(book), "passed")
    outcome(trim(book, editing(book, "{right}  # copied"), tools=["read_file", "edit_file", "search"]), "passed")


def test_trimming_too_little(book):
    outcome(trim(book, tools=None, attach="#fares.toml"), "not yet", "Solved, but")
    outcome(trim(book, attach="#fares.toml"), "not yet", "Solved, but")
    outcome(trim(book, tools=None), "not yet", "Trim `tools`")

    def read_first(turn):
        if turn.tokens.results:
            book.lesson.EXERCISES["trim"].stand_in(turn)
        else:
            turn.reply(calls=[ToolCall("read_file", {"path": "fares.toml", "end": 5})])

    outcome(trim(book, read_first, tools=["read_file", "edit_file"]), "not yet", "there were 3")


def test_trimming_too_much(book):
    outcome(trim(book, tools=["read_file"]), "not yet", "trimmed away the tool")
    outcome(trim(book, attach="#fares.toml:1-2"), "not yet", "No request held")
    outcome(trim(book, editing(book, "{right}"), attach=""), "not yet", "nowhere in that request")


def test_wrong_edits(book):
    outcome(trim(book, saying("Edited fares.toml. Solved, under budget.")), "not yet", "no call of yours")
    outcome(trim(book, editing(book, fares(book)[1])), "not yet", "earlier try")
    missed = ToolCall("edit_file", {"path": "fares.toml", "old": "car", "new": "7"})
    outcome(trim(book, saying(missed, "Done.")), "not yet", "exactly once")
    outcome(trim(book, editing(book, "7")), "not yet", "should now be")
    outcome(trim(book, editing(book, "= =")), "not yet", "TOML")
    outcome(trim(book), "passed")
