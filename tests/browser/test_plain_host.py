"""The path that an editor such as VS Code takes: a kernel with no Jupyter server, and a page from another origin.

The host here is the least that anywidget's interface needs. It has one channel to the kernel, which a cell blocks.
"""

import contextlib
import queue

import pytest
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route

from bethemodel.server.thread import ServerThread, listen
from tests.browser.lab import answer, newest, seat_in
from tests.lab_server import START, ask
from tests.support import until

pytestmark = pytest.mark.browser

SHOW_WIDGET = """async ({ _esm, _css }) => {
  document.head.appendChild(document.createElement("style")).textContent = _css;
  window.listeners = [];
  window.outbox = [];
  const model = { on: (event, listener) => listeners.push(listener), send: (content) => outbox.push(content) };
  const widget = (await import(URL.createObjectURL(new Blob([_esm], { type: "text/javascript" })))).default();
  widget.initialize({ model });
  widget.render({ model, el: document.body });
}"""


class Editor:
    def __init__(self, page, kernel):
        self.page, self.kernel = page, kernel
        self.printed, self.widget_id, self.state, self.is_drawn = "", None, None, False

    def draw(self):
        """Load the widget's script. What the kernel sent before this is lost, as it is with anywidget."""
        self.wait_until(lambda: self.state)
        self.page.evaluate(SHOW_WIDGET, self.state)
        self.is_drawn = True

    def wait_until(self, is_done):
        until(lambda: self._relay() or is_done(), 90)

    def _relay(self):
        with contextlib.suppress(queue.Empty):
            while True:
                self._receive(self.kernel.get_iopub_msg(timeout=0.05)["content"])
        for content in self.page.evaluate("outbox.splice(0)") if self.is_drawn else []:
            message = {"comm_id": self.widget_id, "data": {"method": "custom", "content": content}}
            self.kernel.shell_channel.send(self.kernel.session.msg("comm_msg", message))

    def _receive(self, content):
        data = content.get("data", {})
        self.printed += content.get("text", "")
        if "_esm" in data.get("state", {}):
            self.widget_id, self.state = content["comm_id"], data["state"]
        if data.get("method") == "custom" and self.is_drawn:
            self.page.evaluate("content => listeners.forEach(listener => listener(content))", data["content"])


@pytest.fixture
def editor(context, tmp_path):
    page, listener = context.new_page(), listen(0)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    pages = ServerThread(Starlette(routes=[Route("/", HTMLResponse("<!doctype html><body>"))]), listener)
    page.goto(address)
    manager, kernel = start_new_kernel(cwd=tmp_path)
    yield Editor(page, kernel)
    kernel.stop_channels()
    manager.shutdown_kernel(now=True)
    pages.stop()


def test_run_all_is_answered_even_if_a_cell_blocks_before_the_widget_has_loaded(editor):
    approval = 'from bethemodel.agent import User\nprint("GOT", User().ask("Which pier?"))'
    for cell in (START, 'print("ASKING", flush=True)\n' + ask("First?"), ask("Second?"), approval):
        editor.kernel.execute(cell, allow_stdin=True)
    editor.wait_until(lambda: "ASKING" in editor.printed)
    editor.draw()
    desk = editor.page.locator(".btm-desk")
    for question, reply in (("First?", "one"), ("Second?", "two")):
        editor.wait_until(lambda question=question: desk.get_by_text(question).count())
        expect(newest(desk)).to_contain_text(question)
        answer(desk, reply)
        editor.wait_until(lambda reply=reply: f"GOT {reply}" in editor.printed)
    editor.wait_until(seat_in(desk).is_visible)
    seat_in(desk).get_by_role("textbox").press_sequentially("north\n")
    editor.wait_until(lambda: "GOT north" in editor.printed)
