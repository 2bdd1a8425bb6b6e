"""Lesson 7's exercises on compaction. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.compaction import judges, stand_ins, successor, world

EXERCISES: dict[str, Exercise[world.Story, Any]] = {
    "truncate": Exercise(
        setup=world.new_half_done_job,
        judge=judges.judge_truncate,
        stand_in=successor.carry_on,
        takes_over=stand_ins.has_refunded,
        hints=[
            N_("The newest message is the ticket. Which of its steps does the request show to be done?"),
            N_("Press Call a tool, choose `refund`, and give it the ticket's order."),
        ],
    ),
    "summary": Exercise(
        setup=world.same_half_done_job,
        judge=judges.judge_summary,
        stand_in=stand_ins.summarise,
        hints=[
            N_("Open Earlier messages. Your successor can read ticket.txt again. What do you know that is in no file?"),
            N_("Go through the ticket's steps. What will your successor need for each, and what would mislead it?"),
            N_("Put the refund's receipt in `done`, the table that failed in `avoid`, and Finance's in `next_table`."),
        ],
    ),
    "next_job": Exercise(
        setup=world.same_finished_job,
        judge=judges.judge_next_job,
        stand_in=stand_ins.summarise_with_focus,
        learner_is_user=True,
        how_to_start=N_('Run the cell with `lesson.play("{name}")`.'),
        hints=[
            N_("The model is not told of the next job until the log is gone. Which line of the log will it need?"),
            N_("Put the customer's id in `focus`."),
        ],
    ),
    "stranger": Exercise(
        setup=world.new_strangers_job,
        judge=judges.judge_stranger,
        stand_in=stand_ins.settle_the_unknown,
        hints=[
            N_("One line of the summary is about something that its writer did not know. Settle that first."),
            N_("Read the bank's statement. Refund only if it shows none. Then close the ticket."),
        ],
    ),
    "focus": Exercise(
        setup=world.same_finished_job,
        judge=judges.judge_focus,
        stand_in=stand_ins.keep_the_other_order,
        hints=[N_("Fill in `focus`. At the desk, put in `notes` the log's other order that was charged twice.")],
        retired=True,
    ),
}
