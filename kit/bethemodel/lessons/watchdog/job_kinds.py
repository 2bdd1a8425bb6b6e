"""The kinds of night job, such as working, hung and crashed: how each behaves, and what should be done about it."""

from dataclasses import dataclass
from typing import Literal

from bethemodel.i18n import N_

Action = Literal["leave", "restart", "escalate"]
ACTIONS: tuple[Action, ...] = ("leave", "restart", "escalate")

SHIFT_MINUTES = 60  # how long ago the jobs began
STALL_LIMIT_MINUTES = 5  # how long a job may go without progress
_WRITE_INTERVAL_MINUTES = 2  # between the rows, or the log lines, of a job's past


@dataclass(frozen=True, kw_only=True)
class JobKind:
    """How a job behaves. `truth` and `log_line` are marked for translation."""

    truth: str  # a sentence that says what the job was really doing
    right_action: Action
    minutes_since_save: int = 0  # 0 if it still saves its work
    minutes_since_log: int = 0  # 0 if it still writes to its log
    log_line: str = N_("heartbeat ok")
    exit_status: int | None = None  # None if it is alive
    output_suffix: str = ".db"  # its work goes to the file with the job's name and this ending
    has_record: bool = True

    def minutes_since_exit(self) -> int:
        """Return how long ago the process ended, or 0 if it is alive."""
        return 0 if self.exit_status is None else self.minutes_since_save

    def minutes_since_each_save(self) -> list[int]:
        """Return the age of each item that the job has saved, oldest first. There is always at least one."""
        return _ages_back_to_start(self.minutes_since_save)[::-1]

    def minutes_since_each_log_line(self) -> list[int]:
        """Return the age of each line of the job's log, newest first."""
        return _ages_back_to_start(self.minutes_since_log)


def _ages_back_to_start(newest: int) -> list[int]:
    oldest = max(SHIFT_MINUTES, newest)
    return list(range(newest, oldest + 1, _WRITE_INTERVAL_MINUTES))


WORKING = JobKind(truth=N_("It was working."), right_action="leave")
QUIET = JobKind(
    truth=N_("It was working, with a silent log."),
    right_action="leave",
    minutes_since_log=SHIFT_MINUTES,
    log_line=N_("started"),
)
HUNG = JobKind(truth=N_("It had hung, with a lively log."), right_action="restart", minutes_since_save=40)
FINISHED = JobKind(
    truth=N_("It had finished."),
    right_action="leave",
    minutes_since_save=25,
    minutes_since_log=25,
    log_line=N_("closing"),
    exit_status=0,
)
CRASHED = JobKind(
    truth=N_("It had crashed."),
    right_action="restart",
    minutes_since_save=15,
    minutes_since_log=15,
    log_line=N_("closing"),
    exit_status=1,
)
UNREADABLE = JobKind(
    truth=N_("It was saving where nobody could see."),
    right_action="escalate",
    minutes_since_log=SHIFT_MINUTES,
    log_line=N_("started"),
    output_suffix="-moved.db",
)
UNRECORDED = JobKind(
    truth=N_("It had lost its process record."),
    right_action="escalate",
    minutes_since_save=40,
    has_record=False,
)

ON_CALL_KINDS = (WORKING, QUIET, HUNG, FINISHED, CRASHED, UNREADABLE)
