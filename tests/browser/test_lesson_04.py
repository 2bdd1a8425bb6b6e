"""Lesson 4, played from the learner's copy by somebody who trusts their memory once, and then reads."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import answer

pytestmark = pytest.mark.browser


class Learner:
    def __init__(self, lab):
        self.lab, self.turn = lab, 0

    def play(self, name, turns=0, reply=None, spared=0):
        """Run a play cell. The stand-in answers `spared` turns, and `reply` makes the other answers from each pane."""
        self.turn += spared
        cell = f'lesson.play("{name}")'
        self.lab.run(cell)
        for _ in range(turns):
            self.turn += 1
            pane = self.lab.desk.get_by_role("region", name=f"Turn {self.turn}", exact=True)
            expect(pane.get_by_label("Reply")).to_be_visible()
            answer(pane, reply(pane))
        expect(self.lab.cell(cell).locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))

    def see(self, cell, text):
        self.lab.run(cell)
        expect(self.lab.output(cell)).to_contain_text(text)

    def check(self, name, text):
        self.see(f'lesson.check("{name}")', text)

    def edit(self, name, line, erase, text):
        """In a play cell, erase some characters from the end of a line and type there."""
        code = self.lab.cell(f'lesson.play("{name}")').locator(".cm-content")
        code.locator(".cm-line", has_text=line).click()
        for key in ["End", *["Backspace"] * erase]:
            self.lab.page.keyboard.press(key)
        self.lab.page.keyboard.type(text, delay=8)
        expect(code).to_contain_text(re.compile(rf"{re.escape(line)}\s*{re.escape(text.strip())}"))


def question(pane):
    return pane.locator("[data-panel=request] > .btm-item .btm-text").last.inner_text()


def pet(pane):
    return re.search(r"my (\w+)", question(pane))[1]


def under(pane, title):
    """Open a fold and read its last message. None if the request has no such fold."""
    fold = pane.locator("details.btm-fold", has=pane.page.get_by_text(title, exact=True))
    if not fold.count():
        return None
    if fold.get_attribute("open") is None:
        fold.locator("summary").first.click()
    return fold.locator(".btm-text").last.inner_text()


def read_the_name(pane):
    return under(pane, "Earlier messages") or "UNKNOWN"


def find_no_fees(pane):
    assert not under(pane, "Instructions")
    return "I have no list of fees."


def test_lesson_4_is_played_to_passed(lab):
    learner, ideas, memory = Learner(lab), ["Rex", "Bo", "Fluff"], {}

    lab.open("04_stateless_history.ipynb")
    lab.run("bethemodel.start")
    expect(lab.desk.get_by_text("You are the model")).to_be_visible()
    lab.run("def send")
    expect(lab.cell("def send").locator(".jp-InputPrompt")).to_contain_text("[2]")
    learner.play("names", 3, lambda pane: memory.setdefault(pet(pane), ideas.pop()))
    learner.check("names", "Passed.")

    learner.play("recall", 3, lambda pane: memory[pet(pane)])
    learner.check("recall", "Not yet. 1 of 3 answers")
    lab.run("lesson.picture()")
    expect(lab.output("lesson.picture()").get_by_role("img")).to_be_visible()
    learner.play("recall", 3, read_the_name)
    learner.check("recall", "Passed.")

    learner.edit("wires", "input=chat", len("[-1:],"), ",")
    learner.play("wires", spared=2)
    learner.check("wires", "Passed.")

    learner.play("chain", 1, find_no_fees, spared=1)
    learner.check("chain", "had no list of fees")
    learner.edit("chain", "previous_response_id=first.id,", 0, "\ninstructions=lesson.rules,")
    learner.play("chain", spared=2)
    learner.check("chain", "Passed.")
