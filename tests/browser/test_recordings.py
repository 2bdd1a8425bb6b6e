import pytest
from playwright.sync_api import expect

from bethemodel import recording
from bethemodel.core.turn import internal
from tests.recording import tides

pytestmark = pytest.mark.browser


def download(page, label, path):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    started.value.save_as(path)
    return path


def test_a_conversation_is_downloaded_and_opened_again(page, desk, tmp_path):
    tides.played(desk, tides.chat)
    page.get_by_role("button", name="History").click()
    page.locator(".btm-past").first.click()
    page.get_by_role("button", name="What if").click()
    page.locator("summary", has_text="Keep this conversation").click()
    saved = download(page, "Download recording", tmp_path / "a.jsonl")
    exported = download(page, "Download page", tmp_path / "a.html")
    assert [internal(turn).outcome for turn in recording.load(saved)] == [
        internal(turn).outcome for turn in desk.history
    ]

    page.get_by_role("button", name="History").click()
    page.get_by_text("Open a saved conversation").click()
    page.get_by_label("Recording").set_input_files(exported)
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("line 1")
    saved.write_bytes(saved.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    page.get_by_label("Recording").set_input_files(saved)
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("heading", name="Turn 3")).to_be_visible()
    assert [internal(turn).conversation for turn in desk.history] == [1, 1, 2, 2]
    assert internal(desk.history[3]).previous is internal(desk.history[2])
    assert desk.history[3].request == desk.history[1].request

    page.goto("about:blank")
    page.set_content(exported.read_text(encoding="utf-8"))
    expect(page.get_by_role("heading", name=tides.QUESTION)).to_be_visible()
    expect(page.get_by_text("At 06:42 🌊")).to_be_visible()
