"""The desk as a widget.

Requests travel as messages and never as traits, because a notebook can be saved with its widgets' traits in it.
"""

import threading
import time
from collections import deque
from typing import Any

import anywidget
import traitlets

from bethemodel.desk import actions, views
from bethemodel.desk.resources import ASSETS
from bethemodel.desk.state import DeskState

_BURST, _SECONDS = 4, 0.1  # the most pushes in that time. Jupyter drops messages past 1,000 a second, for good.


class DeskWidget(anywidget.AnyWidget):
    _esm = ASSETS.inline_module("widget.js")
    _css = ASSETS.inline_css()
    port = traitlets.Int().tag(sync=True)
    token = traitlets.Unicode().tag(sync=True)
    panel = traitlets.Unicode().tag(sync=True)  # the model id of the sidecar that holds it

    def __init__(self, state: DeskState) -> None:
        super().__init__(port=state.port, token=state.token)
        self._state = state
        self._changed = threading.Event()
        self.on_msg(self._act)
        self._pusher = threading.Thread(target=self._push, name="bethemodel-push", daemon=True)
        self._pusher.start()

    def __repr__(self) -> str:
        return "The desk (run this cell to open it)"

    def finish(self) -> None:
        """Close, once the inbox has closed and the browser has been told."""
        self._pusher.join(2)
        self.layout.close()
        self.close()

    def _push(self) -> None:
        """Send the latest snapshot after each burst of changes. This works while a cell blocks the kernel."""
        with self._state.inbox.watch(self._changed.set):
            stopped = self._state.inbox.closed
            recent = deque([0.0], _BURST)
            while not stopped:
                self._changed.wait()
                self._changed.clear()
                snapshot = views.snapshot(self._state)
                self.send({"snapshot": snapshot})
                stopped = snapshot["stopped"]
                recent.append(time.monotonic())
                time.sleep(max(0, recent[0] + _SECONDS - recent[-1]))

    def _act(self, widget: object, message: Any, buffers: object) -> None:
        self.send({"answers": message.get("ticket"), **actions.perform(self._state, message)})
