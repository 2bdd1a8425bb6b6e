"""The script of one worker, run as a child process. It edits pages or publishes posts.

It takes a step only when the parent tells it to, so that a race ends in the same way every time. The parent's first
message is the worker's assignment, and each later one allows one more step.
"""

import contextlib
import json
import os
import queue
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from bethemodel.supervise import locks

SITE_FILE = "site.txt"  # has a line for each time that a post went live
_STAGING_FILE = "staging.txt"

StepKind = Literal["ready", "edit", "fetch", "look", "upload", "confirm", "wait", "error", "done"]

_parent_messages: queue.Queue[Any] = queue.Queue()


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """What one worker is to do: make edits, or publish posts."""

    edits: Sequence[tuple[str, str, int]] = ()  # the page, the kind of edit, and the steps that it takes
    locks_pages: bool = False
    code: str = ""  # defines publish(site, post)
    posts: Sequence[str] = ()


class SiteClient:
    """The `site` that `publish` is given. The site has one staging file, so it can take only one upload at a time."""

    def has(self, post: str) -> bool:
        """Say whether a post is live. The answer takes a step to arrive, so it may be stale by then."""
        is_live = post in Path(SITE_FILE).read_text(encoding="utf-8").split()
        _take_step("look", post)
        return is_live

    def upload(self, post: str) -> None:
        """Stage a post in one step, and put what is staged on the site in the next."""
        staging = Path(_STAGING_FILE)
        staging.write_text(post, encoding="utf-8")
        _take_step("upload", post)
        with Path(SITE_FILE).open("a", encoding="utf-8") as site:
            site.write(staging.read_text(encoding="utf-8") + "\n")
        _take_step("confirm", post)


def main() -> None:
    """Get the assignment from the parent, and carry it out one step at a time."""
    threading.Thread(target=_read_parent_messages, daemon=True).start()
    assignment = Assignment(**_parent_messages.get())
    sys.stdout = sys.stderr  # so that a print in the learner's code is not taken for a message to the parent
    _turn_sleeps_into_steps()
    _take_step("ready")
    try:
        for page, edit, step_count in assignment.edits:
            with locks.hold(page) if assignment.locks_pages else contextlib.nullcontext():
                _edit_page(page, edit, step_count)
        _publish_posts(assignment.code, assignment.posts)
    except Exception as error:  # the learner's own code
        _take_step("error", f"{type(error).__name__}: {error}")
    _take_step("done")


def _edit_page(page: str, edit: str, step_count: int) -> None:
    """Read a page, work for some steps, and save the whole page. That overwrites what others saved meanwhile."""
    path = Path(f"{page}.txt")
    text = path.read_text(encoding="utf-8")
    for _step in range(step_count):
        _take_step("edit", page)
    path.write_text(f"{text}{edit}\n", encoding="utf-8")


def _publish_posts(code: str, posts: Sequence[str]) -> None:
    """Run the code that defines `publish`, and call that function for each post."""
    names: dict[str, Any] = {}
    exec(compile(code, "worker.py", "exec"), names)
    for post in posts:
        _take_step("fetch", post)
        names["publish"](SiteClient(), post)


def _take_step(kind: StepKind, subject: str = "") -> None:
    """Tell the parent what this step is spent on, and wait until it allows the next one."""
    print(json.dumps([kind, subject]), file=sys.__stdout__, flush=True)
    _parent_messages.get()


def _turn_sleeps_into_steps() -> None:
    """Replace this process's clock, so that each sleep is one step, and only sleeps make time pass.

    Code that waits for a lock sleeps between its tries. Its waiting then shows as steps, and its timeout does not
    depend on the speed of the machine.
    """
    now = time.monotonic()

    def sleep(seconds: float) -> None:
        nonlocal now
        now += seconds
        _take_step("wait")

    vars(time).update(sleep=sleep, monotonic=lambda: now)


def _read_parent_messages() -> None:
    """Put each of the parent's messages in the queue, and end the process when the parent has gone."""
    while line := sys.stdin.readline():
        _parent_messages.put(json.loads(line))
    os._exit(1)


if __name__ == "__main__":
    main()
