"""Watching for turns that have ended, so that each can be sent to an OpenTelemetry collector."""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Iterator
from copy import copy
from functools import partial

from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import InternalTurn

_INSTALL = 'In the project\'s folder, run `uv sync --extra otel` or `pip install ".[otel]"`, then restart the desk.'
_USAGE_DELAY = 1  # seconds that an answered turn is given to get its usage
_EXIT_DELAY = 2  # seconds that the last spans may hold up Python's exit


@contextlib.contextmanager
def traced(inbox: Inbox) -> Iterator[None]:
    """All the work is in one thread that no turn and no stop waits for, since a collector may be slow or dead."""
    if not _wanted():
        yield
        return
    report = partial(inbox.report, lasting=True)  # answering a turn mends none of this
    if (protocol := _setting("PROTOCOL")) not in ("", "http/protobuf"):
        report(f"No spans are sent by {protocol!r}. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf.")
        yield
        return
    changed, stopping = threading.Event(), threading.Event()

    def run() -> None:
        try:
            _export(inbox, changed, stopping)
        except ImportError as error:
            report(f"An OpenTelemetry endpoint is set, but spans need the otel extra ({error}). {_INSTALL}")
        except Exception as error:  # uncaught, it would be printed into a cell
            report(f"No more spans will be sent. Check the OTEL_* variables ({type(error).__name__}).")
        finally:
            atexit.unregister(finish)

    def finish(patience: float = _EXIT_DELAY) -> None:
        stopping.set()
        changed.set()
        thread.join(patience)

    thread = threading.Thread(target=run, name="bethemodel-tracing", daemon=True)
    atexit.register(finish)
    thread.start()
    try:
        with inbox.watch(changed.set):
            yield
    finally:
        finish(0)


def _setting(name: str) -> str:
    value = os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")
    return value.strip()


def _wanted() -> bool:
    switches = {"OTEL_SDK_DISABLED": "true", "OTEL_TRACES_EXPORTER": "none"}
    off = any(os.environ.get(name, "").strip().lower() == value for name, value in switches.items())
    return bool(_setting("ENDPOINT")) and not off


def _export(inbox: Inbox, changed: threading.Event, stopping: threading.Event) -> None:
    from bethemodel.server.otel.spans import Collector

    sent: dict[int, int] = {}  # for each turn's number, the attempt that has its span
    reachable = True
    with contextlib.closing(Collector()) as collector:
        while True:
            changed.clear()
            last = stopping.is_set()
            # Copies, since a retry can reopen a turn while its span is being written.
            ended = [copy(turn) for turn in inbox.history() if sent.get(turn.number) != turn.attempts]
            ready = [turn for turn in ended if turn.ended and (last or _settled(turn))]
            sent |= {turn.number: turn.attempts for turn in ready}
            if ready:
                was_reachable, reachable = reachable, collector.send(ready)
                if was_reachable and not reachable:
                    inbox.report("The collector did not take some spans. Check OTEL_EXPORTER_OTLP_ENDPOINT.")
            if last:
                return
            changed.wait(_USAGE_DELAY if len(ready) < len(ended) else None)


def _settled(turn: InternalTurn) -> bool:
    """Usage is set as the reply is sent, which for an MCP task that nobody polls is never."""
    return turn.state != "answered" or turn.usage is not None or time.time() - (turn.ended or 0) >= _USAGE_DELAY
