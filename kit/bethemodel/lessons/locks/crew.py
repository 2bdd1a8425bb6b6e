"""Real worker processes, moved one step each in turn."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bethemodel.core.json_text import Json
from bethemodel.lessons._shared.child_process import child
from bethemodel.lessons.locks.picture import Step

_MOST_STEPS = 120
_ALL_WAITING = 15  # steps in which nobody works, after which nobody is going to


@dataclass
class Run:
    lanes: list[list[Step]]
    error: str = ""
    stuck: bool = False
    killed: list[int] = field(default_factory=list)

    @property
    def steps(self) -> int:
        return max(map(len, self.lanes), default=0)

    @property
    def waits(self) -> int:
        return sum(kind == "wait" for lane in self.lanes for kind, _ in lane)


def run(folder: Path, jobs: Sequence[Json], fatal: Collection[Step] = ()) -> Run:
    """One process for each job. The first to reach each step in `fatal` is killed there."""
    result, doomed, idle = Run([[] for _ in jobs]), set(fatal), 0
    with contextlib.ExitStack() as stack:
        script = Path(__file__).with_name("worker.py")
        workers = {index: stack.enter_context(child(script, folder, f"worker{index}")) for index in range(len(jobs))}
        for worker, job in zip(workers.values(), jobs, strict=True):
            worker.send(job)
        if not all(worker.receive() for worker in workers.values()):
            raise RuntimeError("The lesson could not start its workers. Run the cell again.")
        while workers and not result.stuck:
            for index, worker in list(workers.items()):
                worker.send("go")
                kind, subject = worker.receive(10) or ("error", "It exited, or ran on without ever taking a step.")
                if kind == "error":
                    result.error = subject
                    return result
                if kind == "done":
                    del workers[index]
                    continue
                result.lanes[index].append((kind, subject))
                if (kind, subject) in doomed:
                    doomed.remove((kind, subject))
                    workers.pop(index).process.kill()
                    result.killed.append(index)
            idle = idle + 1 if all(result.lanes[index][-1][0] == "wait" for index in workers) else 0
            result.stuck = bool(workers) and (idle >= _ALL_WAITING or result.steps >= _MOST_STEPS)
    return result
