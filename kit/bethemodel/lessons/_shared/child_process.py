"""A lesson's child process. It exits when its input closes, so even a killed kernel leaves none behind."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from bethemodel.supervise import jobs


class Child:
    """One line of JSON each way. Waiting for a line, and never for the clock, makes a busy machine merely slower."""

    def __init__(self, process: jobs.RunningJob, orders: IO[bytes], answers: queue.Queue[bytes]) -> None:
        self.process, self._orders, self._answers = process, orders, answers

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # it has exited, as `receive` will say
            self._orders.write(json.dumps(message).encode() + b"\n")

    def receive(self, patience: float = 120) -> Any:
        """Its next message, or None if it has exited or says nothing."""
        for _ in range(round(patience * 10)):  # short waits, because Windows cannot interrupt a long one
            with contextlib.suppress(queue.Empty):
                return json.loads(self._answers.get(timeout=0.1))
        return None


@contextlib.contextmanager
def child(script: Path, folder: Path, name: str) -> Iterator[Child]:
    """Run `script` in `folder` for the length of a block. Its record is `name`.json there."""
    answers: queue.Queue[bytes] = queue.Queue()
    (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()

    def listen() -> None:
        with os.fdopen(our_input, "rb") as lines:
            for line in lines:
                answers.put(line)
        answers.put(b"null")

    threading.Thread(target=listen, name="bethemodel-child", daemon=True).start()
    # With a home of its own, a child's locks are never among the learner's real ones.
    variables = os.environ | {"BETHEMODEL_HOME": str(folder), "PYTHONPATH": str(Path(__file__).parents[2])}
    with os.fdopen(our_output, "wb", buffering=0) as orders:
        try:
            pipes = {"stdin": its_input, "stdout": its_output, "stderr": subprocess.DEVNULL}
            command = [sys.executable, "-P", str(script)]
            process = jobs.start(folder / f"{name}.json", command, cwd=folder, env=variables, **pipes)
        finally:
            os.close(its_input)
            os.close(its_output)
        with process:
            yield Child(process, orders, answers)
