"""Lesson 9's exercises on briefs and tool descriptions. Each lists its setup, judge, hints and any stand-in."""

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.briefs_and_tools import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Office, world.Job]] = {
    "vague": Exercise(
        setup=world.new_job,
        judge=judges.judge_vague,
        stand_in=stand_ins.trust_the_first_reader,
        hints=[
            N_("The files are named under Instructions. Start by reading the notice."),
            N_("`set_fare` changes one fare. When you think that the job is done, call `report`."),
            N_("If your colleague sends the work back, do what they say. You can also call `ask_user`."),
        ],
    ),
    "rewritten": Exercise(
        setup=world.new_job,
        judge=judges.judge_rewritten,
        stand_in=stand_ins.compare_the_readers,
        hints=[
            N_(
                "What did your colleague have to tell you last time? "
                "Put that in the brief, with `{route}` and `{notice}`."
            ),
            N_("A description should say what comes back and when to use it. On the desk, open Tools to read yours."),
            N_("Three turns are enough: read the notice from the disk, set one fare, and call `report`."),
        ],
    ),
    "unknown": Exercise(
        setup=world.new_job_with_no_fare,
        judge=judges.judge_unknown,
        stand_in=stand_ins.compare_the_readers,
        takes_over=stand_ins.has_read_nothing,
        hints=[
            N_("Find the result that came from the disk, and then read the Unknown line of your own brief."),
            N_("There is no right fare to set. Change nothing, and call `report` with the outcome `blocked`."),
        ],
    ),
}
