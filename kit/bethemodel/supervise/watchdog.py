"""Is the job's process there, and is its work moving? Those are two questions. The watchdog only reports."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bethemodel.supervise import database, jobs
from bethemodel.supervise.config import Job, read_jobs
from bethemodel.supervise.times import moment, spoken

__all__ = ["Job", "examine", "read_jobs"]

Verdict = Literal["working", "starting", "stalled", "finished", "crashed", "unknown"]
_SKEW = 2.0  # seconds by which a file system's clock may run ahead of ours


@dataclass(frozen=True)
class Progress:
    state: Literal["fresh", "stale", "unreadable"]
    reason: str
    age: float | None = None


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    process: jobs.Process
    progress: Progress

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.verdict}\n"
            f"  process   {self.process.state:<10}  {self.process.reason}\n"
            f"  progress  {self.progress.state:<10}  {self.progress.reason}"
        )


def examine(job: Job, now: float | None = None) -> Finding:
    """Both probes, and what they mean together. `now` is in epoch seconds."""
    progress = probe_progress(job, now)
    process = probe_process(job)  # last, so that a job which ends meanwhile is not called stalled
    running_for = (time.time() if now is None else now) - (process.started or 0)
    return Finding(job.name, _verdict(process, progress, young=0 <= running_for < job.grace), process, progress)


def _verdict(process: jobs.Process, progress: Progress, *, young: bool) -> Verdict:
    if process.state == "exited" and process.crashed is not None:
        return "crashed" if process.crashed else "finished"
    if process.state != "alive":
        return "unknown"
    if progress.state == "fresh":
        return "working"
    if young:
        return "starting"
    return "stalled" if progress.state == "stale" else "unknown"


def probe_process(job: Job) -> jobs.Process:
    """Alive, exited or unknown. It says nothing about progress."""
    return jobs.probe(job.record)


def probe_progress(job: Job, now: float | None = None) -> Progress:
    """Fresh, stale or unreadable. It says nothing about the process."""
    try:
        latest = _newest_row(job, job.sqlite) if job.sqlite else Path(job.file or "").stat().st_mtime
    except OSError as error:
        return Progress("unreadable", f"{job.file or job.sqlite}: {error.strerror}")
    except (ValueError, OverflowError) as error:
        return Progress("unreadable", str(error))
    age = (time.time() if now is None else now) - latest
    place = job.file.name if job.file else f"{job.table}.{job.column}"
    if age < -_SKEW:  # it would look fresh for as long as it is wrong
        return Progress("unreadable", f"{place} is {spoken(-age)} in the future: a clock or a time zone is wrong")
    age = max(age, 0.0)
    reason = f"{place} moved {spoken(age)} ago, and the limit is {spoken(job.stall)}"
    return Progress("fresh" if age <= job.stall else "stale", reason, age)


def _newest_row(job: Job, path: Path) -> float:
    # In double quotes, SQLite would take a misspelt column for a string.
    table, column = ("`" + str(name).replace("`", "``") + "`" for name in (job.table, job.column))
    # MAX alone would compare text by its spelling, and times in two zones do not sort that way.
    numeric = f"typeof({column}) IN ('integer', 'real')"
    query = f"SELECT MAX({column}) FROM {table} WHERE {numeric} UNION SELECT {column} FROM {table} WHERE NOT {numeric}"
    with database.reading(path) as connection:
        values = connection.execute(query).fetchall()  # all at once: a reader can hold up the job's next write
    times = [moment(value, job.zone) for (value,) in values if value not in (None, "")]
    if not times:
        raise ValueError(f"{job.table}.{job.column} holds no time yet")
    return max(times)
