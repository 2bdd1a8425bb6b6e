"""Putting the desk on screen in a notebook. What differs between Jupyter's hosts is kept here and in lab.js."""

import json
import os
from html import escape
from pathlib import Path
from typing import Any

from IPython import display as ipython

from bethemodel.desk.state import DeskState
from bethemodel.desk.widget import DeskWidget

_display: Any = ipython.display


class NotebookDesk:
    def __init__(self, state: DeskState) -> None:
        self._state = state
        self._widget = DeskWidget(state)
        self._panel: Any = None

    def open(self) -> None:
        """Open the desk beside the notebook, or under the cell on a host that has no panels, and show its link."""
        state = self._state
        plain = "\n".join([f"The desk is listening at {state.base_url}", *state.remarks])
        _display({"text/plain": plain, "text/html": _greeting(state)}, raw=True)
        if notebook := os.environ.get("JPY_SESSION_NAME"):  # set by Jupyter's own server, and not by editors
            self._open_panel(f"Desk: {Path(notebook).stem}")
        else:
            self.show_here()

    def show_here(self) -> None:
        _display(self._widget)

    def close(self) -> None:
        self._close_panel()
        self._widget.finish()

    def _open_panel(self, title: str) -> None:
        from sidecar import Sidecar

        self._close_panel()  # the learner may have closed its tab, which the kernel cannot see, so make a new one
        self._panel = Sidecar(title=title, anchor="split-right")
        self._widget.panel = self._panel.model_id
        self._panel.append_display_data(self._widget)

    def _close_panel(self) -> None:
        if self._panel is not None:
            self._panel.layout.close()
            self._panel.close()
            self._panel = None


def _greeting(state: DeskState) -> str:
    """The start cell's output. Its plain links are the way back to the desk after a reload."""

    def link(url: str, words: str) -> str:
        return f'<a href="{escape(url)}" target="_blank" rel="noopener">{words}</a>'

    remarks = "".join(f"<strong>{escape(remark)}</strong>\n" for remark in state.remarks)
    links = link(state.page_url, "Open the desk in its own tab")
    if proxied := _proxied_url(state):
        links += f" (or {link(proxied, 'through Jupyter')}, if that runs on another machine)"
    listening = f"The desk is listening at <code>{state.base_url}</code>."
    return f"<p>\n{listening}\n{remarks}</p>\n<p>\nLost it after a reload? {links}.\n</p>"


def _proxied_url(state: DeskState) -> str | None:
    """The desk's page by way of the Jupyter server that started this kernel, for a browser on another machine."""
    from jupyter_core.paths import jupyter_runtime_dir

    base = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    if base is None:
        record = Path(jupyter_runtime_dir(), f"jpserver-{os.environ.get('JPY_PARENT_PID')}.json")
        try:
            base = json.loads(record.read_text(encoding="utf-8"))["base_url"]
        except (OSError, ValueError, KeyError):
            return None
    return f"{base}proxy/{state.port}/desk/?{state.page_url.partition('?')[2]}"
