"""The threads of one delegation. They wait for the model side by side, and hand all else to the caller's thread.

That thread is the only one that can ask a notebook's user, and the only one that an interrupt reaches.
"""

import contextlib
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from bethemodel.agent.subagents.cancellable_client import Line, Stopped

T = TypeVar("T")
_GLANCE = 0.02  # seconds. On Windows, a wait with no limit cannot be interrupted.
_PATIENCE = 5


class Crew:
    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._home = threading.current_thread()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._members: list[tuple[threading.Thread, Line]] = []

    def start(self, work: Callable[[], None], line: Line) -> threading.Thread:
        thread = threading.Thread(target=work, name="bethemodel-worker", daemon=True)
        self._members.append((thread, line))
        thread.start()
        line.used.wait(0.5)  # so that first requests tend to arrive in the order of the tasks
        return thread

    def wait_for(self, threads: list[threading.Thread]) -> None:
        """In the caller's thread, this is also where the workers' jobs get done."""
        for thread in threads:
            while thread.is_alive():
                if threading.current_thread() is self._home:
                    self._do_a_job()
                else:
                    thread.join()

    def hand_over(self, job: Callable[[], T]) -> T:
        """Have the caller's thread do a job, and wait for what comes of it."""
        outcome: Future[T] = Future()
        self._jobs.put((job, outcome))
        while not wait([outcome], _GLANCE).done:
            if self.stopped.is_set():
                raise Stopped
        return outcome.result()

    def stop(self) -> None:
        self.stopped.set()
        for _, line in self._members:
            line.hang_up()
        deadline = time.monotonic() + _PATIENCE
        for thread, _ in self._members:
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))

    def _do_a_job(self) -> None:
        with contextlib.suppress(queue.Empty):
            job, outcome = self._jobs.get(timeout=_GLANCE)
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
