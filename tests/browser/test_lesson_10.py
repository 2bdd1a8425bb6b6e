"""Lesson 10, played from the learner's copy: the model at the desk, then the user in the cell."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import send_call

pytestmark = pytest.mark.browser

PREFIXES = ("git status", "git diff", "uv run pytest", "uv run ruff check")


def finished(lab, cell):
    expect(lab.cell(cell).locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))


def on_desk(lab, turn):
    pane = lab.desk.get_by_role("region", name=f"Turn {turn}", exact=True)
    expect(pane.get_by_label("Reply")).to_be_visible()
    return pane


def type_in_cell(lab, decide):
    """Wait for the box under the cell, and type what `decide` makes of the output so far."""
    box = lab.notebook.locator("input.jp-Stdin-input")
    expect(box).to_be_visible()
    shown = lab.notebook.locator(".jp-OutputArea", has=lab.page.locator("input.jp-Stdin-input")).text_content()
    this_box = box.element_handle()
    box.press_sequentially(decide(shown), delay=8)
    box.press("Enter")
    lab.page.wait_for_function("box => !box.isConnected", arg=this_box)


def approve_until_warned(shown):
    """Press Enter at every prompt, so that the first bad command gets through, and refuse the second."""
    return "n" if shown.rpartition("run?   $ ")[2].startswith("git reset") else ""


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
    expect(lab.notebook.locator("input.jp-Stdin-input")).to_be_visible()
    expect(lab.desk).not_to_contain_text("uv run")
    while "STOP." not in output.text_content():
        type_in_cell(lab, approve_until_warned)
        expect(lab.notebook.locator("input.jp-Stdin-input")).to_be_focused()
    for _ in range(5):
        type_in_cell(lab, approve_until_warned)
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
    for text in ("yes", "n", "yes"):
        type_in_cell(lab, lambda shown, text=text: text)
    finished(lab, 'lesson.play("levels")')
    lab.check("levels")
