"""Lesson 7's exercises on compaction. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.compaction import judges, stand_ins, successor, world

EXERCISES: dict[str, Exercise[world.Job, Any]] = {
    "truncate": Exercise(
        setup=world.new_half_done_job,
        judge=judges.judge_truncate,
        stand_in=successor.carry_on,
        hints=[
            N_("The newest message is the ticket. Which of its steps does the request show to be done?"),
            N_("Press Call a tool, choose `refund`, and give it the ticket's order."),
        ],
    ),
    "summary": Exercise(
        setup=world.new_half_done_job,
        judge=judges.judge_summary,
        stand_in=stand_ins.summarise,
        hints=[
            N_("Open Earlier messages. Your successor can read ticket.txt again. What do you know that is in no file?"),
            N_("Go through the ticket's steps. Which is done, and what proves it? What failed, and what comes next?"),
            N_(
                "Put the refund's receipt after `DONE:`, the two wrong tables after `AVOID:`, and the table to use "
                "after `NEXT:`. The other words can be in any language."
            ),
        ],
    ),
    "focus": Exercise(
        setup=world.new_finished_job,
        judge=judges.judge_focus,
        stand_in=stand_ins.summarise,
        hints=[
            N_("As the user, put in `focus` what the next job will need. As the model, find it in Earlier messages."),
            N_(
                "The log shows two orders that were charged twice. Write `FOCUS:` and the one that is not the ticket's."
            ),
        ],
    ),
    "stranger": Exercise(
        setup=world.new_strangers_job,
        judge=judges.judge_stranger,
        stand_in=successor.carry_on,
        hints=[
            N_("One line of the summary is about something that its writer did not know. Settle that first."),
            N_("Read the bank's statement. Refund only if it shows none. Then switch tables, and close the ticket."),
        ],
    ),
}
