"""Lesson 7, played from the learner's copy with only what the desk shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import send, send_call, type_into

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


def fill_in(lab, **fields):
    for name, text in fields.items():
        type_into(lab.desk.get_by_label(name, exact=True), text)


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
    send_call(lab.desk, "refund", order=seen(lab, r"Refund order (N\d+)")[0])
    passes(lab, "truncate", "step limit")

    lab.run('lesson.play("summary")')
    turn(lab, 3)
    open_earlier_messages(lab)
    words = ("Refunded", "Receipt", "Try", "Use")
    order, receipt, dead_end, way_on = (seen(lab, rf"{word} ([NRT]\d+)")[0] for word in words)
    fill_in(lab, done=f"Paid back {order}", avoid=f"{dead_end} is no good, so use {way_on}.", next_table=way_on)
    expect(lab.desk.get_by_label("next_table", exact=True)).to_be_in_viewport()
    send(lab.desk)
    expect(lab.output('lesson.play("summary")')).to_contain_text("no receipt")
    lab.check("summary", "Not yet.")

    lab.run('lesson.play("summary")')
    turn(lab, 7)
    lab.desk.get_by_role("button", name="Same again").click()
    lab.desk.get_by_role("button", name="Paid back").click()
    expect(lab.desk.get_by_label("next_table", exact=True)).to_have_value(way_on)
    fill_in(lab, done=f", receipt {receipt}")
    send(lab.desk)
    passes(lab, "summary", "The ticket is closed")
    lab.run("lesson.picture()")
    expect(lab.output("lesson.picture()").get_by_role("img")).to_be_visible()

    lab.run("print(lesson.next_job)")
    expect(lab.output("print(lesson.next_job)")).to_contain_text("cancelled")
    [customer] = re.findall(r"C\d+", lab.output("print(lesson.next_job)").inner_text())
    lab.cell('lesson.play("next_job")').locator(".cm-line", has_text="focus = ").click()
    lab.page.keyboard.press("End")
    lab.page.keyboard.press("ArrowLeft")
    lab.page.keyboard.type(f"the order of {customer}", delay=8)
    lab.run('lesson.play("next_job")')
    passes(lab, "next_job", "It is refunded")

    lab.run('lesson.play("stranger")')
    turn(lab, 15)
    order = seen(lab, r"refund order (N\d+)")[0]
    send_call(lab.desk, "read_file", path=seen(lab, r"bank\d+\.txt")[0])
    turn(lab, 16)
    if seen(lab, r"Refunds today:\s+(None|Refunded)") == ["None"]:
        send_call(lab.desk, "refund", order=order)
        turn(lab, 17)
    send_call(lab.desk, "close_ticket", receipt=seen(lab, r"Receipt (R\d+)")[0])
    passes(lab, "stranger", "The ticket is closed")
