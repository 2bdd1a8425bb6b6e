"""Lesson 6's exercises on the bill and the prompt cache. Each lists its setup, judge, hints and any stand-in."""

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.the_bill import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Office, world.Morning]] = {
    "serial": Exercise(
        setup=world.new_morning,
        judge=judges.judge_serial,
        stand_in=stand_ins.read_one_by_one,
        takes_over=stand_ins.is_another_read,
        hints=[
            N_("Click Call a tool, choose `read_file`, give one log as `path`, and send."),
            N_("In the last turn, open Earlier messages to see all three counts. Call `report` with the largest."),
        ],
    ),
    "batched": Exercise(
        setup=world.new_morning,
        judge=judges.judge_batched,
        stand_in=stand_ins.read_all_at_once,
        takes_over=stand_ins.is_the_answer,
        hints=[
            N_("No read depends on what another finds, so nothing needs to wait."),
            N_("Add three `read_file` calls to your first reply before you press Send."),
        ],
    ),
    "stamped": Exercise(
        setup=world.new_morning,
        judge=judges.judge_stamped,
        stand_in=stand_ins.read_all_at_once,
        takes_over=stand_ins.is_a_read,
        hints=[N_("Leave the cell as it is. Call `report` with the largest count.")],
    ),
    "repaired": Exercise(
        setup=world.new_morning,
        judge=judges.judge_repaired,
        stand_in=stand_ins.read_all_at_once,
        takes_over=lambda turn: True,  # the learner's work is in the cell
        hints=[
            N_("A request reads from the cache only if it starts with the whole of an earlier one."),
            N_("Put what never changes first. Where could the time go, so that nothing already sent is changed?"),
            N_("Return only `lesson.handbook` from `instructions`, and add `lesson.clock()` to the end of `task`."),
        ],
    ),
}
