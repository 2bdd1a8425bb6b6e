"""Rewind and a second opinion, under a learner's hands."""

import pytest
from playwright.sync_api import expect

from bethemodel import Desk, ToolCall
from tests.browser.lab import answer, type_into
from tests.support import function, post, until

pytestmark = pytest.mark.browser


@pytest.fixture
def turn(page, desk, background):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "\nWill it rain?"}]
    tools = [function("look", {"at": {"type": "string"}}, ["at"])]
    background(post, desk, {"model": "m", "messages": messages, "tools": tools})
    return desk.next_turn(20)


def open_panel(page, name):
    page.get_by_role("button", name="What if").click()
    page.locator("summary", has_text=name).first.click()


def append(field, text):
    field.press("ControlOrMeta+a")
    field.press("ArrowRight")
    field.press_sequentially(text)


def test_rewind_and_compare(page, desk, turn):
    open_panel(page, "Rewind")
    page.get_by_text("Edit the JSON").click()
    append(raw := page.get_by_label("The request as JSON"), "oops")
    page.get_by_role("button", name="Rewind with this JSON").click()
    expect(page.get_by_role("alert").filter(has_text="not valid JSON")).to_be_visible()
    assert raw.input_value().endswith("oops")

    page.get_by_text("Change or drop a message").click()
    page.locator("[data-panel=experiment] summary", has_text="Will it rain?").click()
    append(page.get_by_label("Text of messages[1]"), " In Lima?")
    page.get_by_role("button", name="Rewind with this text").click()
    expect(page.get_by_role("heading", name="Turn 2")).to_be_visible()
    assert desk.pending[1].request.items[1].text == "\nWill it rain? In Lima?"

    open_panel(page, "Rewind")
    page.get_by_role("button", name="Compare with turn 1").click()
    expect(page.locator(".btm-sides")).to_contain_text("Not answered yet.")
    turn.reply("Take a coat.")
    expect(page.locator(".btm-sides")).to_contain_text("Take a coat.")
    answer(page, "Hardly ever.")
    until(lambda: not desk.pending)
    page.get_by_role("button", name="History").click()
    page.locator(".btm-history [data-select='2']").click()
    expect(page.locator(".btm-sides")).to_contain_text("Hardly ever.")


def test_a_second_opinion_becomes_a_draft(page, turn, request):
    other = Desk(0)
    request.addfinalizer(other.stop)
    open_panel(page, "Second opinion")
    expect(page.get_by_label("Base URL")).to_have_value("")
    for label, text in {"Base URL": other.base_url, "Model": "big", "Key, if needed": other.api_key}.items():
        type_into(page.get_by_label(label, exact=True), text)
    page.get_by_role("button", name="Ask this model").click()
    expect(page.get_by_text("Waiting for big")).to_be_visible()
    other.next_turn(20).reply("Let me look.", calls=[ToolCall("look", {"at": "sky"})])
    page.get_by_role("button", name="Take it as a draft").click()
    expect(page.get_by_label("Reply", exact=True)).to_have_value("Let me look.")
    expect(page.locator("[data-card]").get_by_label("at", exact=True)).to_have_value("sky")
    assert turn.state == "waiting"
