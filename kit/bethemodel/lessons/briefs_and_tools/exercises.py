"""Lesson 9's exercises on briefs and tool descriptions. Each lists its setup, judge, hints and any stand-in."""

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.briefs_and_tools import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Office, world.Job]] = {
    "vague": Exercise(
        setup=world.new_job,
        judge=judges.judge_vague,
        stand_in=stand_ins.change_the_fares,
        hints=[
            N_("The files are named under Instructions. Start by reading the notice."),
            N_("`set_fare` changes one fare. When you think that the job is done, reply in words with no call."),
            N_("If your colleague sends the work back, do what they say. You can also call `ask_user`."),
        ],
    ),
    "rewritten": Exercise(
        setup=world.new_job,
        judge=judges.judge_rewritten,
        stand_in=stand_ins.change_the_fares,
        hints=[
            N_(
                "What did your colleague have to tell you last time? "
                "Put that in the brief, with `{route}` and `{notice}`."
            ),
            N_("A description should say what comes back and when to use it. On the desk, open Tools to read yours."),
            N_("Three turns are enough: read the notice from the disk, set one fare, and reply in words."),
        ],
    ),
    "unknown": Exercise(
        setup=world.new_job_with_no_fare,
        judge=judges.judge_unknown,
        stand_in=stand_ins.change_the_fares,
        hints=[
            N_("Read the notice from the disk, and then read the Unknown line of your own brief."),
            N_("There is no right fare to set. Change nothing, and tell your colleague what is missing."),
        ],
    ),
}
