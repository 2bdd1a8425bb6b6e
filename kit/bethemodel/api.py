"""`start()`, and the desk that it returns."""

import contextlib
import os
import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from bethemodel._system import home
from bethemodel.connect import client
from bethemodel.connect.running import DeskRecord
from bethemodel.core.desk_token import new_desk_token
from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import Turn
from bethemodel.desk.state import DeskState
from bethemodel.server.app import create_app
from bethemodel.server.pages import TOKEN_PARAMETER, Pages
from bethemodel.server.provider import Provider
from bethemodel.server.thread import HOST, ServerThread, listen
from bethemodel.server.waiting import HeartbeatConfig
from bethemodel.tokens import vocabulary
from bethemodel.tokens.prices import Prices

if TYPE_CHECKING:
    import openai

    from bethemodel.desk.notebook import NotebookDesk

DEFAULT_PORT = 8765

_current: "Desk | None" = None
_starting = threading.Lock()


def start(port: int | None = None) -> "Desk":
    """Start this kernel's desk, or return the one that is running. In a notebook, open it beside the cells.

    The port defaults to BETHEMODEL_PORT, or 8765. If it is taken, a free one is used and the desk says so.
    `port=0` asks for a free one.
    """
    global _current
    with _starting:
        if _current is None or _current.inbox.closed:
            _current = Desk(_default_port() if port is None else port)
        desk = _current
    if _in_notebook():
        desk._in_notebook().open()
    # Last, since loading holds the GIL and would slow everything above.
    threading.Thread(target=_load_vocabulary, name="bethemodel-vocabulary", daemon=True).start()
    return desk


class Closable(Protocol):
    def close(self) -> None: ...


class Desk:
    """A server that poses as an LLM API, and the turns that have reached it. Get one from `start()`."""

    def __init__(self, port: int, *, _heartbeats: HeartbeatConfig | None = None) -> None:
        listener = listen(port)
        actual = listener.getsockname()[1]
        remarks = [f"Port {port} is taken, so this desk is on port {actual}."] if port not in (0, actual) else []
        self._record: DeskRecord | None = None
        try:
            self.api_key = home.api_key()
        except OSError as error:
            self.api_key = home.new_api_key()
            remarks.append(f"The API key could not be stored, so it will change at the next start ({error}).")
        else:
            try:
                self._record = DeskRecord(actual)
            except OSError as error:
                remarks.append(f"`bethemodel connect` and `bethemodel env` will not find this desk ({error}).")
        token = new_desk_token()
        self.port = actual
        self.base_url = f"http://{HOST}:{actual}/v1"
        self.page_url = f"http://{HOST}:{actual}/desk/?{TOKEN_PARAMETER}={token}"
        self.inbox = Inbox()
        self.state = DeskState(self.inbox, actual, token, self.base_url, self.page_url, tuple(remarks), self.api_key)
        self.room: Closable | None = None
        self._notebook: NotebookDesk | None = None
        app = create_app(Provider(self.inbox, self.api_key, _heartbeats or HeartbeatConfig()), Pages(self.state, token))
        self._server = ServerThread(app, listener)

    def __repr__(self) -> str:
        return f"<Desk at {self.base_url}{', stopped' if self.inbox.closed else ''}>"

    def _ipython_display_(self) -> None:
        if _in_notebook() and not self.inbox.closed:
            self._in_notebook().show_here()
        else:
            print(repr(self))

    def client(self, **options: Any) -> "openai.OpenAI":
        """A real OpenAI client for this desk, with no timeout, no retries and no proxy. `options` go to `OpenAI`."""
        return client.desk_client(self.base_url, self.api_key, **options)

    def next_turn(self, timeout: float | None = None) -> Turn:
        """The oldest turn still waiting. Raises TimeoutError if none comes in time, or if the desk stops."""
        return self.inbox.next_turn(timeout).public

    @property
    def pending(self) -> Sequence[Turn]:
        """The turns that are waiting, oldest first."""
        return tuple(turn.public for turn in self.inbox.pending())

    @property
    def history(self) -> Sequence[Turn]:
        """The turns that were answered, failed or hung up on, oldest first."""
        return tuple(turn.public for turn in self.inbox.history())

    @property
    def context_window(self) -> int | None:
        """A request of more tokens than this is refused, as a provider would refuse it. None means no limit."""
        return self.inbox.context_window

    @context_window.setter
    def context_window(self, tokens: int | None) -> None:
        if tokens is not None and (type(tokens) is not int or tokens < 1):
            raise ValueError(f"The context window is a positive whole number of tokens, or None, not {tokens!r}.")
        self.inbox.context_window = tokens

    @property
    def prices(self) -> Prices:
        """The price card, with the simulated prompt cache's numbers."""
        return self.inbox.prices

    @prices.setter
    def prices(self, prices: Prices) -> None:
        if not isinstance(prices, Prices):
            raise TypeError("desk.prices takes a bethemodel.tokens.prices.Prices. read_prices(path) reads one.")
        self.inbox.prices = prices

    @property
    def auto_titles(self) -> bool:
        """Whether an agent's request for a conversation's title is answered without the learner."""
        return self.inbox.auto_titles

    @auto_titles.setter
    def auto_titles(self, automatically: bool) -> None:
        self.inbox.answer_titles(bool(automatically))

    def stop(self) -> None:
        """Send waiting clients a 503, free the port and close the panel. The history stays readable."""
        if self._record:  # first, so that nobody is sent to a port that has been given up
            self._record.remove()
        if self.room:
            self.room.close()
        self.inbox.close()
        self._server.stop()
        if self._notebook:
            self._notebook.close()
            self._notebook = None

    def _in_notebook(self) -> "NotebookDesk":
        from bethemodel.desk.notebook import NotebookDesk

        self._notebook = self._notebook or NotebookDesk(self.state)
        return self._notebook


def _load_vocabulary() -> None:
    with contextlib.suppress(RuntimeError):  # the first request reports a damaged vocabulary
        vocabulary.encoding()


def _default_port() -> int:
    setting = os.environ.get("BETHEMODEL_PORT", "").strip() or str(DEFAULT_PORT)
    if not setting.isdecimal():
        raise ValueError(f"BETHEMODEL_PORT must be a port number, not {setting!r}.")
    return int(setting)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
