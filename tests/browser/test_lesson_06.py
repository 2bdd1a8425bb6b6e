"""Lesson 6, played from the learner's copy, with a slip in a report and a repair that does not work."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import call_tool, send, send_call

pytestmark = pytest.mark.browser


def on_desk(lab, turn):
    pane = lab.desk.get_by_role("region", name=f"Turn {turn}", exact=True)
    expect(pane.get_by_label("Reply")).to_be_visible()
    return pane


def finished(lab, cell):
    expect(lab.cell(cell).locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))


def largest_count(lab, cell):
    """Read it from the agent's log under the cell."""
    expect(lab.output(cell)).to_contain_text(re.compile(r"(PASSENGERS: \d+.*){3}", re.DOTALL))
    return max(re.findall(r"PASSENGERS: (\d{3})", lab.output(cell).inner_text()))


def repair(lab, instructions, task):
    cell = 'lesson.play("repaired")'
    lab.cell(cell).locator(".cm-line").first.click()
    lab.page.keyboard.press("ControlOrMeta+a")
    lab.page.keyboard.insert_text(f"with {cell}: lesson.ask({task}, lambda: {instructions})")
    lab.run(cell)


@pytest.mark.timeout(480)  # four exercises in one kernel, which a loaded machine makes slow
def test_lesson_6_is_played_to_passed(lab):
    serial, batched, stamped = (f'lesson.play("{name}")' for name in ("serial", "batched", "stamped"))
    lab.open("06_the_bill.ipynb")
    lab.run("bethemodel.start")
    expect(lab.desk.get_by_text("You are the model")).to_be_visible()

    lab.run(serial)
    send_call(on_desk(lab, 1), "read_file", path="b.log")
    send_call(on_desk(lab, 4), "report", passengers="7")
    expect(on_desk(lab, 5)).to_contain_text("not the largest")
    send_call(on_desk(lab, 5), "report", passengers=largest_count(lab, serial))
    finished(lab, serial)
    lab.check("serial")

    lab.run(batched)
    pane = on_desk(lab, 6)
    for log in ("a.log", "b.log", "c.log"):
        call_tool(pane, "read_file", path=log)
    send(pane)
    finished(lab, batched)
    lab.check("batched")

    lab.run(stamped)
    pane = on_desk(lab, 9)
    send_call(pane, "report", passengers=largest_count(lab, stamped))
    finished(lab, stamped)
    lab.check("stamped")
    lab.run('"stamped"), OLDER_PRICES')
    expect(lab.output('"stamped"), OLDER_PRICES')).to_contain_text("before GPT-5.6")

    repair(lab, "lesson.handbook + lesson.clock()", "lesson.task")
    lab.check("repaired", "OLDER_PRICES")
    repair(lab, "lesson.handbook", "lesson.task + lesson.clock()")
    lab.check("repaired")
    lab.run("lesson.picture()")
    expect(lab.output("lesson.picture()").get_by_role("img")).to_be_visible()
