"""The script of one night job, run as a child process.

It backdates the work of its first hour, so that nobody has to wait that long. The parent's first message is the job's
plan. Any later one is a number of seconds, and tells the job to act as if it had hung that long ago. The job answers
each message with `true`, once it has done what was asked.
"""

import json
import os
import queue
import sqlite3
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WORK_INTERVAL_S = 1


@dataclass(kw_only=True)
class Plan:
    """What the job is to do. Times are in seconds since the epoch."""

    log_file: str
    log_line: str
    last_logged_at: float
    keeps_logging: bool
    output_file: str  # a database if it ends in .db, and otherwise a text file
    due_at: float  # the same in every row, so that this column never shows progress
    past_saves_at: list[float]
    keeps_saving: bool
    exit_status: int | None  # None to stay alive


class Output:
    """The place where the job's work goes: rows in a database, or lines in a text file."""

    def __init__(self, plan: Plan) -> None:
        self._path = Path(plan.output_file)
        self._due_at = plan.due_at
        self._database = _open_database(self._path) if self._path.suffix == ".db" else None

    def save_item(self, saved_at: float) -> None:
        """Save one item, as if at the given time."""
        if self._database:
            self._database.execute("INSERT INTO items VALUES (?, ?)", (self._due_at, saved_at))
        else:
            _append_line(self._path, "item", saved_at)

    def backdate_rows(self, seconds: float) -> None:
        """Make every row in the database older."""
        if self._database:
            self._database.execute("UPDATE items SET saved_at = saved_at - ?", (seconds,))

    def close(self) -> None:
        """Close the database, if there is one."""
        if self._database:
            self._database.close()


def main() -> None:
    """Write the job's past. Then exit, or go on working until the parent ends the job."""
    messages: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_read_messages, args=(messages,), daemon=True).start()
    plan = Plan(**messages.get())
    output = Output(plan)
    for saved_at in plan.past_saves_at:
        output.save_item(saved_at)
    _append_line(Path(plan.log_file), plan.log_line, plan.last_logged_at)
    _acknowledge()
    if plan.exit_status is not None:
        output.close()
        os._exit(plan.exit_status)  # a normal exit can fail while another thread is reading standard input
    while True:
        try:
            hung_for_s = messages.get(timeout=WORK_INTERVAL_S)
        except queue.Empty:
            if plan.keeps_saving:
                output.save_item(time.time())
            if plan.keeps_logging:
                _append_line(Path(plan.log_file), plan.log_line, time.time())
        else:
            plan.keeps_saving = False
            output.backdate_rows(hung_for_s)
            _acknowledge()


def _read_messages(messages: queue.Queue[Any]) -> None:
    """Put each of the parent's messages in the queue, and end the process when the parent has gone."""
    while line := sys.stdin.readline():
        messages.put(json.loads(line))
    os._exit(1)


def _acknowledge() -> None:
    print("true", flush=True)


def _open_database(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("PRAGMA synchronous = OFF")
    database.execute("PRAGMA journal_mode = WAL")  # so that a reader never has to wait
    database.execute("CREATE TABLE IF NOT EXISTS items (due_at, saved_at)")
    return database


def _append_line(path: Path, line: str, modified_at: float) -> None:
    """Add a line to a file, and set the time at which the file was modified."""
    with path.open("a", encoding="utf-8") as file:
        file.write(line + "\n")
    os.utime(path, (modified_at, modified_at))


if __name__ == "__main__":
    main()
