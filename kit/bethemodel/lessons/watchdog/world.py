"""A night's jobs, as real processes, and the tools of whoever is on call."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from bethemodel.agent import ToolError, Workspace
from bethemodel.lessons._shared.child_process import Child, child
from bethemodel.supervise import watchdog

SHIFT, STALL, ROUNDS = 60, 5, 6  # minutes since the jobs began, minutes allowed without progress, and a watcher's looks


@dataclass(frozen=True)
class Kind:
    """`saved` and `logged` are the minutes since it last did so. 0 means that it still does."""

    truth: str
    needs: str
    saved: int = 0
    logged: int = 0
    says: str = "heartbeat ok"
    status: int | None = None
    output: str = "{}.db"


WORKING = Kind("was working", "leave")
QUIET = Kind("was working, with a silent log", "leave", logged=SHIFT, says="started")
HUNG = Kind("had hung, with a lively log", "restart", saved=40)
FINISHED = Kind("had finished", "leave", saved=25, logged=25, says="closing", status=0)
CRASHED = Kind("had crashed", "restart", saved=15, logged=15, says="closing", status=1)
UNREADABLE = Kind("was saving where nobody could see", "escalate", logged=SHIFT, says="started", output="{}-moved.db")
UNRECORDED = Kind("had lost its process record", "escalate", saved=40)
ON_CALL = (WORKING, QUIET, HUNG, FINISHED, CRASHED, UNREADABLE)


class Night:
    """`page` is what wakes the model, `tools` are what it can do, and `config` is the jobs' watchdog.toml."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self._kinds, self._workspace = dict(kinds), Workspace()
        self._running = contextlib.ExitStack()
        self._children: dict[str, Child] = {}
        self._done: list[tuple[str, str]] = []  # each action, and its job
        self._hang = (0, "")  # the round before which a job hangs, and the job
        self._on_round: Callable[[], None] = lambda: None
        self.config = self._workspace.root / "watchdog.toml"
        self.tools = [self.newest_rows, self.restart, self.escalate]

    @property
    def page(self) -> str:
        lines = ["Check the night jobs."]
        for job in watchdog.read_jobs(self.config):
            process, log = watchdog.probe_process(job), self.config.with_name(f"{job.name}.log")
            state = process.reason if process.state == "exited" else process.state
            last = log.read_text(encoding="utf-8").splitlines()[-1]
            lines.append(f'{job.name}: {state}. Log {_ago(time.time() - log.stat().st_mtime)}: "{last}"')
        return "\n".join(lines)

    def rounds(self) -> Iterator[int]:
        """The night in a few looks. The time between them is skipped."""
        for number in range(1, ROUNDS + 1):
            if number == self._hang[0]:
                self._kinds[name := self._hang[1]] = HUNG
                self._children[name].send(2 * STALL * 60)
                self._ready(name)
            self._on_round()
            yield number

    def newest_rows(self) -> str:
        """Say when each job last saved a row to its database."""
        ages = {job.name: watchdog.probe_progress(job).age for job in watchdog.read_jobs(self.config)}
        return "\n".join(f"{name}: {'cannot be read' if age is None else _ago(age)}" for name, age in ages.items())

    def restart(self, job: Annotated[str, "One job's name."]) -> str:
        """Kill a job if it is running, and start it from the beginning."""
        name = self._named(job)
        self._done.append(("restart", name))
        self._children[name].process.kill()
        self._start(name, WORKING)
        self._ready(name)
        return f"Restarted {name}."

    def escalate(self, job: Annotated[str, "One job's name."]) -> str:
        """Wake a person to look at a job."""
        self._done.append(("escalate", name := self._named(job)))
        return f"A person will look at {name}."

    @contextlib.contextmanager
    def _open(self) -> Iterator["Night"]:
        entry = '[jobs.{0}]\nrecord = "{0}.json"\nsqlite = "{0}.db"\ntable = "items"\ncolumn = "saved_at"\n'
        text = "\n".join(f'{entry.format(name)}stall = "{STALL}m"\n' for name in self._kinds)
        self.config.write_text(text, encoding="utf-8")
        with self._running:
            for name, kind in self._kinds.items():
                self._start(name, kind)
            for name, kind in self._kinds.items():
                self._ready(name)
                if kind.status is not None:
                    self._children[name].process.wait()
                if kind is UNRECORDED:
                    self.config.with_name(f"{name}.json").unlink()
            yield self

    def _start(self, name: str, kind: Kind) -> None:
        now, script = time.time(), Path(__file__).with_name("job.py")
        self._children[name] = self._running.enter_context(child(script, self._workspace.root, name))
        self._children[name].send(
            {
                "name": name,
                "output": kind.output.format(name),
                "began": now - 2 * SHIFT * 60,
                "saved": [now - 60 * minutes for minutes in saves(kind)],
                "logged": now - 60 * kind.logged,
                "saving": not kind.saved,
                "logging": not kind.logged,
                "says": kind.says,
                "status": kind.status,
            }
        )

    def _ready(self, name: str) -> None:
        if not self._children[name].receive():
            raise RuntimeError(f"The lesson could not start the job {name}. Run the cell again.")

    def _named(self, job: str) -> str:
        if (name := job.strip().lower()) not in self._kinds:
            raise ToolError(f"Name one job in each call. They are: {', '.join(self._kinds)}.")
        return name


def saves(kind: Kind) -> list[int]:
    """How many minutes ago it saved each item, oldest first."""
    return list(range(kind.saved, max(SHIFT, kind.saved) + 1, 2))[::-1]


def _ago(seconds: float) -> str:
    return "just now" if seconds < 60 else f"{seconds // 60:.0f} min ago"
