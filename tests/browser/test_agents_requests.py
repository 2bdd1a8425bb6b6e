"""The desk with requests in the shapes that real agents send."""

import json

import pytest
from playwright.sync_api import expect

from bethemodel.core.turn import internal
from tests.browser.lab import call_tool, type_into
from tests.support import HELLO, function, post, sample

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("file", "field"),
    [("copilot-chat", "command"), ("codex-responses", "cmd"), ("claude-code-anthropic", "command")],
)
def test_the_question_and_the_shell_are_in_plain_sight(page, desk, background, file, field):
    background(post, desk, *sample(file, "first"), timeout=120)
    expect(page.locator(".btm-text").get_by_text("Run echo hello", exact=True)).to_be_in_viewport()
    expect(page.get_by_text("Added by the agent").first).to_be_visible()
    page.get_by_role("button", name="Run a command").click()
    expect(page.get_by_label(field, exact=True)).to_be_focused()


def test_qwen_codes_reminders_are_folded(page, desk, background):
    messages = [{"role": "user", "content": "<system-reminder>\nMind the tide.\n</system-reminder>\nRun echo hello"}]
    client = desk.client(default_headers={"user-agent": "QwenCode/0.15.10 (linux; x64)"})
    background(client.chat.completions.create, model="m", messages=messages)
    expect(page.locator(".btm-text").get_by_text("Run echo hello", exact=True)).to_be_visible()
    expect(page.get_by_text("Mind the tide.")).to_be_hidden()


def test_a_namespaced_tool_is_found_and_called(page, desk, background):
    tool = {"type": "function", "name": "find_twine", "parameters": {"properties": {"pier": {"type": "string"}}}}
    others = [{"type": "function", "name": f"other_{number}"} for number in range(80)]
    body = {"model": "m", "input": "Go", "tools": [*others, {"type": "namespace", "name": "dock", "tools": [tool]}]}
    result = background(post, desk, body, "/v1/responses")
    call_tool(page, "twine", pier="North")
    page.keyboard.press("Control+Enter")
    [call] = result.result(30).json()["output"]
    assert (call["namespace"], call["name"], call["arguments"]) == ("dock", "find_twine", '{"pier": "North"}')


def test_a_question_for_the_user_is_built_from_lists_of_objects(page, desk, background):
    def listing(properties):
        return {"type": "array", "items": {"type": "object", "properties": properties, "required": list(properties)}}

    text = {"type": "string"}
    tool = function("ask", {"questions": listing({"question": text, "options": listing({"label": text})})})
    result = background(post, desk, {"model": "m", "messages": HELLO, "tools": [tool]})
    call_tool(page, "ask").get_by_role("button", name="Add an item to questions").click()
    type_into(page.get_by_label("question", exact=True), "Which pier?")
    page.get_by_role("button", name="Add an item to options").click()
    type_into(page.get_by_label("label", exact=True), "North")
    page.keyboard.press("Control+Enter")
    arguments = result.result(30).json()["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(arguments) == {"questions": [{"question": "Which pier?", "options": [{"label": "North"}]}]}


def test_titles_are_labelled_and_can_answer_themselves(page, desk, background):
    first = background(post, desk, *sample("side-opencode", "title"))
    expect(page.get_by_role("button", name="Asks for a title")).to_be_visible()
    page.get_by_role("button", name="Answer titles for me").click()
    assert "Be the Model" in first.result(30).text
    assert post(desk, *sample("side-codex", "title")).status_code == 200
    assert json.loads(internal(desk.history[1]).outcome.text) == {"title": "Be the Model"}


def test_what_the_server_filled_in_is_shown_apart(page, desk, background):
    create = desk.client().responses.create
    first = background(create, model="m", input="My pier is North.")
    desk.next_turn(20).reply("Noted.")
    background(create, model="m", input="Which pier?", previous_response_id=first.result(20).id)
    page.locator("summary", has_text="Filled in by the server").click()
    expect(page.locator(".btm-stored")).to_contain_text(["My pier is North.", "Noted."])
    expect(page.locator(".btm-item:not(.btm-stored)")).to_contain_text(["Which pier?"])


def test_an_inline_image_is_shown_and_a_linked_one_is_not_fetched(page, desk, background):
    gif = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in (gif, "https://pictures.test/a.png")]
    background(post, desk, {"model": "m", "messages": [{"role": "user", "content": parts}]})
    expect(page.get_by_role("img")).to_have_js_property("naturalWidth", 1)
    expect(page.get_by_text("https://pictures.test/a.png")).to_be_visible()


def test_the_empty_desk_gives_the_settings_for_each_shell(page, desk):
    expect(page.get_by_text("Run a cell")).to_have_count(0)  # this desk has no notebook
    expect(page.get_by_text("bethemodel connect copilot")).to_be_visible()
    page.get_by_role("button", name="fish").click()
    expect(page.locator(".btm-script:visible")).to_contain_text("set -gx")
    expect(page.locator(".btm-script:visible")).to_contain_text(desk.api_key)
