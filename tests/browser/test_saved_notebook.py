"""What is in a notebook that is saved, with its widgets' state, while a real agent's request is on the desk."""

import json
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from bethemodel._system import home
from tests.browser.lab import type_into
from tests.lab_server import START
from tests.support import post, sample, until

pytestmark = pytest.mark.browser


def test_it_holds_no_key_no_request_and_no_token(lab, background):
    settings = f"{lab.server.origin}/lab/api/settings/@jupyter-widgets/jupyterlab-manager:plugin"
    headers = {"authorization": f"token {lab.server.token}"}
    httpx2.put(settings, json={"raw": '{"saveState": true}'}, headers=headers, trust_env=False).raise_for_status()
    name = lab.write(START, "desk")
    lab.open(name)
    lab.run_all()
    panel = lab.page.locator(".btm-panel .btm-desk")
    expect(lab.desk).to_have_count(2)  # the panel, and the one under the second cell
    base_url = panel.locator(".btm-address").inner_text()

    body, path, headers = sample("copilot-chat", "first")
    body["messages"].append({"role": "user", "content": "A private question"})
    background(post, SimpleNamespace(base_url=base_url, api_key=home.api_key()), body, path, headers)
    type_into(panel.get_by_label("Reply"), "A private draft")
    expect(panel).to_contain_text("A private question")
    lab.cell("bethemodel.start").locator(".jp-InputPrompt").click()
    lab.page.keyboard.press("ControlOrMeta+s")
    file = lab.server.folder / name
    until(lambda: b"widget-state" in file.read_bytes())
    lab.server.stop_kernels()

    saved = file.read_text(encoding="utf-8")
    secrets = [
        home.api_key(),
        "btmdesk_",
        "A private",
        json.dumps(body["messages"][0]["content"])[1:40],
        lab.server.token,
    ]
    assert [secret for secret in secrets if secret in saved] == []
