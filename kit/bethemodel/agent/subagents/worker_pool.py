"""The threads of one `delegate` call. Workers wait for the model side by side, and run tools on the main thread.

The main thread here is the one that called the parent's `run`. It is the only one that can ask a notebook's user a
question, and the only one that an interrupt reaches.
"""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from bethemodel.agent.subagents.cancellable_client import CancellableClient, Cancelled

T = TypeVar("T")

POLL_INTERVAL_S = 0.02  # on Windows, a wait with no limit cannot be interrupted
FIRST_REQUEST_TIMEOUT_S = 0.5
SHUTDOWN_TIMEOUT_S = 5


class WorkerPool:
    """Starts workers' threads, runs jobs for them on the thread that made the pool, and cancels them."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._main_thread = threading.current_thread()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._connections: list[CancellableClient] = []

    def start(self, work: Callable[[], None], connection: CancellableClient) -> threading.Thread:
        """Run `work` in a new thread, and return the thread. `connection` is what it sends its requests through."""
        thread = threading.Thread(target=work, name="bethemodel-worker", daemon=True)
        self._threads.append(thread)
        self._connections.append(connection)
        thread.start()
        # Wait a moment, so that first requests tend to arrive in the order of the tasks.
        connection.first_request_sent.wait(FIRST_REQUEST_TIMEOUT_S)
        return thread

    def wait_for(self, threads: list[threading.Thread]) -> None:
        """Wait until these threads have ended. The main thread runs the workers' jobs while it waits."""
        for thread in threads:
            if threading.current_thread() is self._main_thread:
                while thread.is_alive():
                    self._run_next_job()
            else:
                thread.join()

    def run_on_main_thread(self, job: Callable[[], T]) -> T:
        """Have the main thread call `job`, and return what it returns. Raises Cancelled if the pool shuts down."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        while not wait([future], POLL_INTERVAL_S).done:
            if self.cancelled.is_set():
                raise Cancelled
        return future.result()

    def shut_down(self) -> None:
        """Cancel every worker that is still running, and give the threads a few seconds to end."""
        self.cancelled.set()
        for connection in self._connections:
            connection.hang_up()
        deadline = time.monotonic() + SHUTDOWN_TIMEOUT_S
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))

    def _run_next_job(self) -> None:
        """Run one job if any arrives soon, and pass its result or its error to the worker."""
        try:
            job, future = self._jobs.get(timeout=POLL_INTERVAL_S)
        except queue.Empty:
            return
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
