"""A night job, run as a process of its own. It backdates its earlier work, so that nobody has to sit up all night."""

import json
import os
import queue
import sqlite3
import sys
import threading
import time
from pathlib import Path
from typing import Any


def _listen(orders: queue.Queue[Any]) -> None:
    while line := sys.stdin.readline():
        orders.put(json.loads(line))
    os._exit(1)  # the parent has gone


def _append(path: Path, line: str, when: float) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(line + "\n")
    os.utime(path, (when, when))


def main() -> None:
    orders: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    job = orders.get()
    output, log = Path(job["output"]), Path(job["name"] + ".log")
    database = sqlite3.connect(output if output.suffix == ".db" else ":memory:", isolation_level=None)
    database.execute("PRAGMA synchronous = OFF")
    database.execute("PRAGMA journal_mode = WAL")  # so that a reader never has to wait
    database.execute("CREATE TABLE IF NOT EXISTS items (due_at, saved_at)")

    def save(when: float) -> None:
        if output.suffix == ".db":
            database.execute("INSERT INTO items VALUES (?, ?)", (job["began"], when))
        else:
            _append(output, "item", when)

    for when in job["saved"]:
        save(when)
    _append(log, job["says"], job["logged"])
    print("true", flush=True)
    if job["status"] is not None:
        database.close()
        os._exit(job["status"])
    while True:
        try:
            seconds = orders.get(timeout=1)  # the only order is to have hung this long ago
        except queue.Empty:
            if job["saving"]:
                save(time.time())
            if job["logging"]:
                _append(log, job["says"], time.time())
        else:
            job["saving"] = False
            database.execute("UPDATE items SET saved_at = saved_at - ?", (seconds,))
            print("true", flush=True)


if __name__ == "__main__":
    main()
