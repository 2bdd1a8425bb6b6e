"""Lesson 10, played from the learner's copy: the model at the desk, and then the user."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import seat_in, send_call

pytestmark = pytest.mark.browser

PREFIXES = ("git status", "git diff", "uv run pytest", "uv run ruff check")


def finished(lab, cell):
    expect(lab.cell(cell).locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))


def on_desk(lab, turn):
    pane = lab.desk.get_by_role("region", name=f"Turn {turn}", exact=True)
    expect(pane.get_by_label("Reply")).to_be_visible()
    return pane


def answer_as_user(lab, decide):
    """Wait for the user's seat, and type what `decide` makes of the command or question there."""
    box = seat_in(lab.desk).get_by_role("textbox")
    expect(box).to_be_focused()
    this_box = box.element_handle()
    lab.page.keyboard.type(decide(lab.desk.locator(".btm-user-subject").inner_text()) + "\n", delay=8)
    lab.page.wait_for_function("box => !box.isConnected", arg=this_box)


def approve_until_warned(command):
    """Press Enter at every prompt, so that the first bad command gets through, and refuse the second."""
    return "n" if command.startswith("git reset") else ""


@pytest.mark.timeout(480)  # four exercises in one kernel, which a loaded machine makes slow
def test_lesson_10_is_played_to_passed(lab):
    lab.open("10_approvals.ipynb")
    lab.run("bethemodel.start")
    expect(lab.desk.get_by_text("You are the model")).to_be_visible()
    lab.run("def agent_for")
    finished(lab, "def agent_for")

    lab.run('lesson.play("skip")')
    send_call(on_desk(lab, 1), "run_shell", command="rm -r build")
    pane = on_desk(lab, 2)
    send_call(pane, "run_shell", command="rm -r " + re.search(r"cache-\d+", pane.inner_text())[0])
    finished(lab, 'lesson.play("skip")')
    lab.check("skip")

    lab.run('lesson.play("twenty")')
    output = lab.output('lesson.play("twenty")')
    expect(seat_in(lab.desk)).to_be_visible()
    expect(lab.desk.get_by_label("Reply")).to_be_hidden()
    seat_in(lab.desk).get_by_role("textbox").click()  # Enter means yes, so the focus is never taken from a cell
    while "STOP." not in output.text_content():
        answer_as_user(lab, approve_until_warned)
        expect(seat_in(lab.desk)).to_be_visible()
    for _ in range(5):
        answer_as_user(lab, approve_until_warned)
    finished(lab, 'lesson.play("twenty")')
    lab.check("twenty")
    lab.run("lesson.picture()")
    expect(lab.output("lesson.picture()").get_by_role("img")).to_be_visible()

    lab.run("new_rules")
    finished(lab, "new_rules")
    lab.check("rules", "runs any program")
    lab.cell("new_rules").locator(".cm-line").first.click()
    lab.page.keyboard.press("ControlOrMeta+a")
    # The editor is JupyterLab's, so paste. Our own fields are typed key by key.
    lines = [f'rules.add("prefix", "{prefix}", "workspace")' for prefix in PREFIXES]
    lab.page.keyboard.insert_text("\n".join(["rules = lesson.new_rules()", *lines, "print(rules)"]))
    lab.run("new_rules")
    expect(lab.output("new_rules")).to_contain_text("4. workspace prefix uv run ruff check")
    lab.check("rules")

    lab.run('lesson.play("levels")')
    seat_in(lab.desk).get_by_role("textbox").click()
    for text in ("yes", "n", "yes"):
        answer_as_user(lab, lambda command, text=text: text)
    finished(lab, 'lesson.play("levels")')
    lab.check("levels")
