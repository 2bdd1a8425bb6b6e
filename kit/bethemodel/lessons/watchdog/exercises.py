"""Lesson 13's exercises on watching long jobs. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.watchdog import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Company, Any]] = {
    "on_call": Exercise(
        setup=world.new_night,
        judge=judges.judge_on_call,
        stand_in=stand_ins.check_jobs,
        hints=[
            N_("A log says what a job says. Where does its work go? Open Instructions and Tools on the desk."),
            N_("Call `newest_rows` first, and read its result before you act."),
            N_("In `act`, restart the job with exit status 1 and the live one with old rows. Escalate the unreadable."),
        ],
    ),
    "rule": Exercise(
        setup=world.new_job_sample,
        judge=judges.judge_rule,
        hints=[
            N_("Take the process first. If it has exited, `process.crashed` settles it, however old the progress is."),
            N_("For a live process, progress decides: `fresh`, `stale` and `unreadable` each have their own action."),
            N_("Whatever is `unknown` or `unreadable` is escalated."),
        ],
    ),
    "watcher": Exercise(
        setup=world.new_watched_night,
        judge=judges.judge_watcher,
        stand_in=stand_ins.restart_stalled_jobs,
        takes_over=stand_ins.is_needless_waking,
        hints=[
            N_("Keep only the findings whose `verdict` needs someone. A finished job does not."),
            N_('Try `[f for f in findings if f.verdict not in ("working", "finished")]`. Restart the job in `act`.'),
        ],
    ),
    "config": Exercise(
        setup=world.get_other_project,
        judge=judges.judge_config,
        hints=[
            N_("Each job needs `record`, `stall`, and either `file`, or `sqlite` with `table` and `column`."),
            N_("Watch what changes only when work gets done. That is neither a log nor the time an item was due."),
            N_("A stall limit must be longer than the job's longest healthy pause, and no longer than you can wait."),
        ],
    ),
}
