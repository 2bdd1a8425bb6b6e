"""Lesson 2, from the learner's copy, played through the desk key by key."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import answer, call_tool, send, type_into

pytestmark = pytest.mark.browser

GATE = re.compile(r"\b[A-Z]\d\d\b")


def request(lab, turn):
    """What is new in a turn, once it is on the desk."""
    expect(lab.desk.get_by_role("heading", name=f"Turn {turn}")).to_be_visible()
    return "\n".join(lab.desk.locator("[data-panel=request] > .btm-item").all_inner_texts())


def finish(lab, name, text):
    answer(lab.desk, text)
    expect(lab.output(f'lesson.play("{name}")')).to_contain_text(text)
    lab.check(name)


def watch_the_stand_in_finish(lab, name, turn):
    expect(lab.output(f'lesson.play("{name}")')).to_contain_text(f"In turn {turn} the stand-in sent")
    lab.check(name)


def test_lesson_2_is_played_to_passed(lab):
    lab.open("02_tool_calls.ipynb")
    lab.run("bethemodel.start")
    expect(lab.desk.get_by_text("You are the model")).to_be_visible()

    lab.run('lesson.play("claim")')
    (gate,) = GATE.findall(request(lab, 1))
    finish(lab, "claim", f"Done. BOARD: {gate}")

    lab.run("def run(")
    expect(lab.cell("def run(").locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
    lab.run('lesson.play("edit")')
    assert "notice.txt" in request(lab, 2)
    call_tool(lab.desk, "read_file", path="notice.txt")
    send(lab.desk)
    (gate,) = GATE.findall(request(lab, 3))
    call_tool(lab.desk, "write_file", path="board.txt", content=gate)
    send(lab.desk)
    assert "Wrote board.txt." in request(lab, 4)
    finish(lab, "edit", "Updated.")
    expect(lab.output('lesson.play("edit")')).to_contain_text(f"Board after: {gate}")

    lab.run('lesson.play("misspell")')
    assert "Which gate" in request(lab, 5)
    lab.desk.get_by_role("button", name="Call a tool").click()
    lab.desk.get_by_role("button", name="Another name").click()
    type_into(lab.desk.get_by_label("Tool name"), "readFile")
    arguments = lab.desk.get_by_label("Arguments as JSON")
    arguments.press("ControlOrMeta+a")
    arguments.press_sequentially('{"path": "notice.txt"}', delay=8)
    send(lab.desk)
    lab.desk.get_by_role("button", name="Send anyway").click()
    assert "no tool is named readFile" in request(lab, 6)
    call_tool(lab.desk, "read_file", path="notice.txt")
    send(lab.desk)
    watch_the_stand_in_finish(lab, "misspell", 7)

    lab.run('lesson.play("parallel")')
    assert "north.txt" in request(lab, 8)
    call_tool(lab.desk, "read_file", path="north.txt")
    call_tool(lab.desk, "read_file", path="south.txt")
    send(lab.desk)
    watch_the_stand_in_finish(lab, "parallel", 9)

    lab.run('lesson.picture("misspell"')
    picture = lab.output('lesson.picture("misspell"').get_by_role("img")
    expect(picture).to_be_visible()
    picture.scroll_into_view_if_needed()
