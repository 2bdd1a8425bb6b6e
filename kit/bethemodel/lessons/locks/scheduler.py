"""Run worker processes in rounds. In each round, every worker takes one step in turn."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from bethemodel.i18n import _, ngettext
from bethemodel.lessons._shared.child_process import ChildProcess, child_process
from bethemodel.lessons._shared.interrupts import explaining_interrupts
from bethemodel.lessons.locks.worker import Assignment, StepKind

_WORKER_SCRIPT = Path(__file__).with_name("worker.py")
_STEP_TIMEOUT_S = 10
_MAX_ROUNDS = 120
_MAX_IDLE_ROUNDS = 15  # when every worker has waited for this many rounds, none is going to get its lock


class Step(NamedTuple):
    """What one worker did in one round."""

    kind: StepKind
    subject: str  # the page or the post, or the text of an error


@dataclass
class Run:
    """The record of one run of some workers. A worker is known by its index."""

    steps_by_worker: list[list[Step]]
    killed_workers: list[int] = field(default_factory=list)
    error: str = ""  # why a worker failed, if one did
    is_stuck: bool = False

    @property
    def step_count(self) -> int:
        """How long the run took, which is the number of steps of the slowest worker."""
        return max((len(steps) for steps in self.steps_by_worker), default=0)

    @property
    def wait_count(self) -> int:
        """The number of steps, of all the workers, that were spent waiting."""
        return sum(step.kind == "wait" for steps in self.steps_by_worker for step in steps)

    def summary(self) -> str:
        """Say how long the run took, and how much of it was waiting."""
        message = ngettext(
            "It took {count} step. Waits for a lock: {waits}.",
            "It took {count} steps. Waits for a lock: {waits}.",
            self.step_count,
        )
        return message.format(count=self.step_count, waits=self.wait_count)


def run_workers(folder: Path, assignments: Sequence[Assignment], kill_at: Collection[Step] = ()) -> Run:
    """Run one process for each assignment. The first to reach each step in `kill_at` is killed there.

    No process is left when this returns or raises.
    """
    run = Run(steps_by_worker=[[] for _assignment in assignments])
    kills_left = set(kill_at)
    idle_rounds = 0
    with explaining_interrupts(), contextlib.ExitStack() as processes:
        workers = _start_workers(processes, folder, assignments)
        while workers:
            if idle_rounds >= _MAX_IDLE_ROUNDS or run.step_count >= _MAX_ROUNDS:
                run.is_stuck = True
                break
            _run_round(run, workers, kills_left)
            if run.error:
                break
            latest_steps = [run.steps_by_worker[index][-1] for index in workers]
            all_are_waiting = all(step.kind == "wait" for step in latest_steps)
            idle_rounds = idle_rounds + 1 if all_are_waiting else 0
    return run


def _start_workers(
    processes: contextlib.ExitStack, folder: Path, assignments: Sequence[Assignment]
) -> dict[int, ChildProcess]:
    """Start the processes, and wait until all are ready, so that a slow start costs nobody a step."""
    workers = {}
    for index, assignment in enumerate(assignments):
        workers[index] = processes.enter_context(child_process(_WORKER_SCRIPT, folder, f"worker{index}"))
        workers[index].send(asdict(assignment))
    if not all(worker.receive() for worker in workers.values()):
        raise RuntimeError(_("The lesson could not start its workers. Run the cell again."))
    return workers


def _run_round(run: Run, workers: dict[int, ChildProcess], kills_left: set[Step]) -> None:
    """Let each worker take one step, and record it. One that finishes or is killed is removed from `workers`."""
    for index, worker in list(workers.items()):
        step = _next_step(worker)
        if step.kind == "error":
            run.error = step.subject
            return
        if step.kind == "done":
            del workers[index]
            continue
        run.steps_by_worker[index].append(step)
        if step in kills_left:
            kills_left.remove(step)
            worker.process.kill()
            run.killed_workers.append(index)
            del workers[index]


def _next_step(worker: ChildProcess) -> Step:
    worker.send("go")
    message = worker.receive(_STEP_TIMEOUT_S)
    if message is None:
        return Step("error", _("It exited, or ran on without ever taking a step."))
    return Step(*message)
