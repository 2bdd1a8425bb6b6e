"""A worker, run as a process of its own. It takes a step only when told, so that a race ends the same way each time."""

import contextlib
import importlib.util
import json
import os
import queue
import sys
import threading
import time
from pathlib import Path
from typing import Any

_orders: queue.Queue[Any] = queue.Queue()
_parent = sys.stdout


def _listen() -> None:
    while line := sys.stdin.readline():
        _orders.put(json.loads(line))
    os._exit(1)  # the parent has gone


def _step(kind: str, subject: str = "") -> None:
    """Say what this step is spent on, and stand still until the next."""
    print(json.dumps([kind, subject]), file=_parent, flush=True)
    _orders.get()


def _wait_in_steps() -> None:
    """Whoever waits for a lock sleeps between tries. Each sleep becomes one step, and only sleeps move the clock."""
    slept = [time.monotonic()]

    def sleep(seconds: float) -> None:
        slept[0] += seconds
        _step("wait")

    vars(time).update(sleep=sleep, monotonic=lambda: slept[0])


class Site:
    """It has one staging file, so it can take only one upload at a time."""

    def has(self, post: str) -> bool:
        found = post in Path("site.txt").read_text(encoding="utf-8").split()
        _step("look", post)
        return found

    def upload(self, post: str) -> None:
        staging = Path("staging.txt")
        staging.write_text(post, encoding="utf-8")
        _step("upload", post)
        with Path("site.txt").open("a", encoding="utf-8") as site:
            site.write(staging.read_text(encoding="utf-8") + "\n")
        _step("confirm", post)


def _edit(page: str, edit: str, steps: int, locked: bool) -> None:
    with contextlib.ExitStack() as stack:
        if locked:
            from bethemodel.supervise import locks

            stack.enter_context(locks.hold(page))
        path = Path(f"{page}.txt")
        text = path.read_text(encoding="utf-8")
        for _ in range(steps):
            _step("edit", page)
        path.write_text(f"{text}{edit}\n", encoding="utf-8")


def main() -> None:
    threading.Thread(target=_listen, daemon=True).start()
    job = _orders.get()
    sys.stdout = sys.stderr  # a learner's print is no message to the parent
    if job["locks"] and (package := importlib.util.find_spec("bethemodel")):
        # Loading is slow, so do it before the first step, and skip the package's __init__, which brings the desk.
        sys.modules["bethemodel"] = importlib.util.module_from_spec(package)
        importlib.import_module("bethemodel.supervise.locks")
    _wait_in_steps()
    _step("ready")
    try:
        for page, edit, steps in job.get("edits", []):
            _edit(page, edit, steps, job["locks"])
        names: dict[str, Any] = {}
        exec(compile(job.get("code", ""), "worker.py", "exec"), names)
        for post in job.get("posts", []):
            _step("fetch", post)
            names["publish"](Site(), post)
    except Exception as error:
        _step("error", f"{type(error).__name__}: {error}")
    _step("done")


if __name__ == "__main__":
    main()
