"""The same plugin in Notebook 7."""

from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from tests.browser.lab import send, type_into
from tests.lab_server import START

pytestmark = pytest.mark.browser

ASK = 'client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Hm?"}]).choices[0].message'


def test_a_blocking_cell_is_answered_beside_the_notebook(lab, missing):
    if not find_spec("notebook"):
        missing("Notebook 7 is not installed. `uv sync --group browser` adds it.")
    name, server = lab.write(START, ASK), lab.server
    lab.page.goto(f"{server.origin}/notebooks/{name}?token={server.token}")
    expect(lab.page.locator(".jp-NotebookKernelStatus-fade")).to_have_text("", timeout=90_000)  # the kernel is idle
    lab.run_all()
    type_into(lab.desk.get_by_label("Reply"), "In Notebook 7")
    lab.assert_side_by_side()
    lab.page.reload()
    expect(lab.desk.get_by_label("Reply")).to_have_value("In Notebook 7", timeout=90_000)
    send(lab.desk)
    expect(lab.output("Hm?")).to_contain_text("In Notebook 7")
    desk, cell = lab.desk.bounding_box(), lab.cell("Hm?").bounding_box()
    assert desk["width"] > 500 and desk["height"] > 500 and desk["x"] >= cell["x"] + cell["width"]

    lab.run("bethemodel.start")
    lab.run("Hm?")
    expect(lab.desk.get_by_role("heading", name="Turn 2")).to_be_visible()
    expect(lab.desk).to_have_count(1)
