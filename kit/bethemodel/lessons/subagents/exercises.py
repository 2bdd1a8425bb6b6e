"""Lesson 12's exercises on subagents. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.subagents import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.FerryFirm, Any]] = {
    "split": Exercise(
        setup=world.new_team_mismatch,
        judge=judges.judge_split,
        stand_in=stand_ins.answer_any_seat,
        takes_over=stand_ins.is_spec_worker,
        hints=[
            N_("As a worker, look at all of your request. Does it say which boat, and which file?"),
            N_("Call `delegate` with a task for `spec` and one for `code`. Name the boat and the file in each brief."),
            N_("As a worker, call `read_file`. Then report the file, the boat's line and its limit."),
            N_("As the parent again, call `propose` with the code worker's line and the spec worker's limit."),
        ],
    ),
    "why": Exercise(
        setup=world.reuse_team_mismatch,
        judge=judges.judge_why,
        stand_in=stand_ins.find_cause,
        takes_over=stand_ins.is_reporting_worker,
        hints=[
            N_("Open Earlier messages. Is the cause there, or did you see it in another seat?"),
            N_("Send a new `code` worker, or call `read_file` yourself. The cause is in a comment on the boat's line."),
        ],
    ),
    "alone": Exercise(
        setup=world.new_mismatch,
        judge=judges.judge_alone,
        stand_in=stand_ins.answer_any_seat,
        hints=[
            N_("Call `read_file` for both files in one reply."),
            N_("Call `propose` with the code's line and the spec's limit."),
        ],
    ),
    "break_even": Exercise(
        setup=world.new_larger_job,
        judge=judges.judge_break_even,
        hints=[
            N_("The team starts behind, by its parent and its workers together, less the lone agent."),
            N_("Each later turn sends the context again, so it saves `cost.alone.context - cost.team.context`."),
            N_("Divide the first figure by the second."),
        ],
    ),
}
