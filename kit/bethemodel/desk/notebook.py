"""Putting the desk on screen in a notebook. What differs between Jupyter's hosts is kept here and in lab.js."""

import json
import os
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import IPython.display
from jupyter_core.paths import jupyter_runtime_dir

from bethemodel.desk.state import DeskState
from bethemodel.desk.widget import DeskWidget
from bethemodel.i18n import _

_display: Any = IPython.display.display  # IPython gives it no types


class NotebookDesk:
    """A desk's widget, and the side panel that holds it."""

    def __init__(self, state: DeskState) -> None:
        self._state = state
        self._widget = DeskWidget(state)
        self._panel: Any = None

    def open(self) -> None:
        """Open the desk beside the notebook, or under the cell on a host that has no panels, and show its link."""
        _display({"text/plain": _start_text(self._state), "text/html": _start_html(self._state)}, raw=True)
        notebook_path = os.environ.get("JPY_SESSION_NAME")  # set by Jupyter's own server, and not by editors
        if notebook_path:
            self._open_panel(_("Desk: {notebook}").format(notebook=Path(notebook_path).stem))
        else:
            self.show_in_cell()

    def show_in_cell(self) -> None:
        """Show the desk in the output of the running cell."""
        _display(self._widget)

    def close(self) -> None:
        """Close the panel and the widget. The inbox must have closed already."""
        self._close_panel()
        self._widget.shut_down()

    def _open_panel(self, title: str) -> None:
        from sidecar import Sidecar  # slow to import, and editors have no use for it

        self._close_panel()  # the learner may have closed its tab, which the kernel cannot see, so make a new one
        self._panel = Sidecar(title=title, anchor="split-right")
        self._widget.panel = self._panel.model_id
        self._panel.append_display_data(self._widget)

    def _close_panel(self) -> None:
        if self._panel is not None:
            self._panel.layout.close()
            self._panel.close()
            self._panel = None


def _start_text(state: DeskState) -> str:
    """Return the start cell's output, for a host that shows no HTML."""
    return "\n".join([_("The desk is listening at {url}").format(url=state.base_url), *state.startup_notes])


def _start_html(state: DeskState) -> str:
    """Return the start cell's output. Its plain links are the way back to the desk after a reload.

    This is not a template, so that start() does not wait for Jinja.
    """
    listening = _("The desk is listening at <code>{url}</code>.").format(url=escape(state.base_url))
    startup_notes = "".join(f"<strong>{escape(note)}</strong>\n" for note in state.startup_notes)
    proxied_url = _proxied_url(state)
    if proxied_url:
        way_back = _(
            "Lost it after a reload? <a {direct}>Open the desk in its own tab</a> "
            "(or <a {proxied}>through Jupyter</a>, if that runs on another machine)."
        ).format(direct=_link_attributes(state.page_url), proxied=_link_attributes(proxied_url))
    else:
        message = _("Lost it after a reload? <a {direct}>Open the desk in its own tab</a>.")
        way_back = message.format(direct=_link_attributes(state.page_url))
    return f"<p>\n{listening}\n{startup_notes}</p>\n<p>\n{way_back}\n</p>"


def _link_attributes(url: str) -> str:
    return f'href="{escape(url)}" target="_blank" rel="noopener"'


def _proxied_url(state: DeskState) -> str | None:
    """Return the desk's page by way of the Jupyter server that started this kernel, or None if that is unknown."""
    base_path = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    if base_path is None:
        server_file = Path(jupyter_runtime_dir(), f"jpserver-{os.environ.get('JPY_PARENT_PID')}.json")
        try:
            base_path = json.loads(server_file.read_text(encoding="utf-8"))["base_url"]
        except (OSError, ValueError, KeyError):
            return None
    return f"{base_path}proxy/{state.port}/desk/?{urlsplit(state.page_url).query}"
