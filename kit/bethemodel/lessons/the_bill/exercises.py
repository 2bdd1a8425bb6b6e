"""Lesson 6's exercises on the bill and the prompt cache. Each lists its setup, judge, hints and any stand-in."""

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.the_bill import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Office, world.Morning]] = {
    "serial": Exercise(
        setup=world.new_morning,
        judge=judges.judge_serial,
        stand_in=stand_ins.read_one_by_one,
        hints=[
            N_("Click Call a tool, choose `read_file`, give one log as `path`, and send. Do the same for the others."),
            N_("In the fourth turn, open Earlier messages to see all three counts. Reply with the largest."),
        ],
    ),
    "batched": Exercise(
        setup=world.new_morning,
        judge=judges.judge_batched,
        stand_in=stand_ins.read_all_at_once,
        hints=[
            N_("No read depends on what another finds, so nothing needs to wait."),
            N_("Add three `read_file` calls to your first reply before you press Send."),
        ],
    ),
    "stamped": Exercise(
        setup=world.new_morning,
        judge=judges.judge_stamped,
        stand_in=stand_ins.read_all_at_once,
        hints=[N_("Leave the cell as it is. Send three calls, then the largest count.")],
    ),
    "repaired": Exercise(
        setup=world.new_morning,
        judge=judges.judge_repaired,
        stand_in=stand_ins.read_all_at_once,
        hints=[
            N_("A request reads from the cache only if it starts with the whole of an earlier one."),
            N_("Put what never changes first. Where could the time go, so that nothing already sent is changed?"),
            N_("Return only `lesson.handbook` from `instructions`, and add `lesson.clock()` to the end of `task`."),
        ],
    ),
}
