"""Lesson 7, played from the learner's copy with only what the desk shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import answer, send_call

pytestmark = pytest.mark.browser


def turn(lab, number):
    expect(lab.desk.get_by_role("heading", name=f"Turn {number}")).to_be_visible()


def seen(lab, pattern):
    panel = lab.desk.locator("[data-panel=request]")
    expect(panel).to_contain_text(re.compile(pattern), use_inner_text=True)
    return re.findall(pattern, panel.inner_text())


def open_earlier_messages(lab):
    fold = lab.desk.locator("summary", has_text="Earlier messages")
    if not fold.evaluate("summary => summary.parentElement.open"):
        fold.click()


def passes(lab, name, last_words):
    expect(lab.output(f'lesson.play("{name}")')).to_contain_text(last_words)
    lab.check(name)


def test_lesson_7_is_played_to_passed(lab):
    lab.open("07_compaction.ipynb")
    lab.run("bethemodel.start")
    expect(lab.desk.get_by_text("You are the model")).to_be_visible()
    lab.run("lesson.request()")
    expect(lab.output("lesson.request()")).to_contain_text("context_length_exceeded")

    lab.run('lesson.play("truncate")')
    turn(lab, 1)
    order, table = seen(lab, r"Refund order (N\d+)")[0], seen(lab, r"Try (T\d+)")[0]
    send_call(lab.desk, "refund", order=order)
    turn(lab, 2)
    send_call(lab.desk, "switch_table", table=table)
    passes(lab, "truncate", "step limit")

    lab.run('lesson.play("summary")')
    turn(lab, 3)
    open_earlier_messages(lab)
    receipt, dead_end, way_on = (seen(lab, rf"{word} ([RT]\d+)")[0] for word in ("Receipt", "Try", "Use"))
    answer(lab.desk, f"Done: paid back, {receipt}.\nAvoid: {dead_end} is no good.\nNext: go with {way_on}.")
    passes(lab, "summary", "The ticket is closed")
    lab.run("lesson.picture()")
    expect(lab.output("lesson.picture()").get_by_role("img")).to_be_visible()

    lab.cell('lesson.play("focus")').locator(".cm-line", has_text="focus = ").click()
    lab.page.keyboard.press("End")
    lab.page.keyboard.press("ArrowLeft")
    lab.page.keyboard.type("double charges", delay=8)
    lab.run('lesson.play("focus")')
    turn(lab, 7)
    seen(lab, "FOCUS: .*double charges")
    open_earlier_messages(lab)
    [other] = set(seen(lab, r"(N\d+) was charged twice")) - set(seen(lab, r"Refund order (N\d+)"))
    answer(lab.desk, f"Focus: {other} was charged twice too.")
    passes(lab, "focus", "It is refunded")

    lab.run('lesson.play("stranger")')
    turn(lab, 11)
    order, table = seen(lab, r"Refund order (N\d+)")[0], seen(lab, r"Switch to (T\d+)")[0]
    send_call(lab.desk, "read_file", path=seen(lab, r"bank\d+\.txt")[0])
    turn(lab, 12)
    next_turn = 13
    if seen(lab, r"Refunds today:\s+(None|Refunded)") == ["None"]:
        send_call(lab.desk, "refund", order=order)
        turn(lab, 13)
        next_turn = 14
    receipt = seen(lab, r"Receipt (R\d+)")[0]
    send_call(lab.desk, "switch_table", table=table)
    turn(lab, next_turn)
    send_call(lab.desk, "close_ticket", receipt=receipt)
    passes(lab, "stranger", "The ticket is closed")
