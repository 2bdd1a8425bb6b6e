"""Watching for turns that have ended, so that each can be sent to an OpenTelemetry collector."""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from copy import copy

from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import InternalTurn
from bethemodel.i18n import _

_USAGE_TIMEOUT_S = 1  # how long an answered turn is given to get its usage
_EXIT_TIMEOUT_S = 2  # how long the last spans may hold up Python's exit


@contextlib.contextmanager
def exporting_spans(inbox: Inbox) -> Iterator[None]:
    """Send a span for each turn that ends during the block, if the OTEL_* variables ask for that."""
    if not _is_enabled():
        yield
        return
    protocol = _exporter_setting("PROTOCOL")
    if protocol not in ("", "http/protobuf"):
        notice = _("No spans are sent by {protocol!r}. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf.")
        inbox.report(notice.format(protocol=protocol), lasting=True)
        yield
        return
    exporter = _ExportThread(inbox)
    try:
        with inbox.watch(exporter.wake):
            yield
    finally:
        exporter.stop(timeout_s=0)


class _ExportThread:
    """The thread that sends the spans. No turn and no stop waits for it, since a collector may be slow or dead."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._inbox_changed = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="bethemodel-tracing", daemon=True)
        atexit.register(self.stop)
        self._thread.start()

    def wake(self) -> None:
        """Make the thread look at the inbox again."""
        self._inbox_changed.set()

    def stop(self, timeout_s: float = _EXIT_TIMEOUT_S) -> None:
        """Make the thread send the last spans and end."""
        self._stopping.set()
        self.wake()
        self._thread.join(timeout_s)

    def _run(self) -> None:
        """Export until stopped. A fault becomes a lasting notice, since answering a turn would not put it right."""
        try:
            from bethemodel.server.otel.spans import Collector  # it needs the extra, and is slow to import

            with contextlib.closing(Collector()) as collector:
                self._export_until_stopped(collector.send)
        except ImportError as error:
            notice = _(
                "An OpenTelemetry endpoint is set, but spans need the otel extra ({error}). In the project's folder, "
                'run `uv sync --extra otel` or `pip install ".[otel]"`, then restart the desk.'
            )
            self._inbox.report(notice.format(error=error), lasting=True)
        except Exception as error:  # uncaught, it would be printed into a cell
            notice = _("No more spans will be sent. Check the OTEL_* variables ({error}).")
            self._inbox.report(notice.format(error=type(error).__name__), lasting=True)
        finally:
            atexit.unregister(self.stop)

    def _export_until_stopped(self, send: Callable[[list[InternalTurn]], bool]) -> None:
        sent_attempts: dict[int, int] = {}  # for each turn's number, the attempt that has its span
        was_accepted = True
        while True:
            self._inbox_changed.clear()
            is_last_round = self._stopping.is_set()
            # Copies, since a retry can reopen a turn while its span is being written.
            unsent = [copy(turn) for turn in self._inbox.history() if sent_attempts.get(turn.number) != turn.attempts]
            ready = [turn for turn in unsent if turn.ended and (is_last_round or not _is_waiting_for_usage(turn))]
            if ready:
                sent_attempts |= {turn.number: turn.attempts for turn in ready}
                is_accepted = send(ready)
                if was_accepted and not is_accepted:
                    self._inbox.report(_("The collector did not take some spans. Check OTEL_EXPORTER_OTLP_ENDPOINT."))
                was_accepted = is_accepted
            if is_last_round:
                return
            self._inbox_changed.wait(_USAGE_TIMEOUT_S if len(ready) < len(unsent) else None)


def _is_waiting_for_usage(turn: InternalTurn) -> bool:
    """Return whether a turn may yet get its usage. That is set as the reply is sent, which for MCP may be never."""
    if turn.state != "answered" or turn.usage is not None:
        return False
    return time.time() - (turn.ended or 0) < _USAGE_TIMEOUT_S


def _is_enabled() -> bool:
    """Return whether an endpoint is set, and tracing has not been switched off."""
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return False
    if os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower() == "none":
        return False
    return bool(_exporter_setting("ENDPOINT"))


def _exporter_setting(name: str) -> str:
    """Return a standard setting of the exporter. The one for traces wins over the general one."""
    value = os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")
    return value.strip()
