"""Lesson 15's exercises on locks. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.locks import judges, stand_ins, world

EXERCISES: dict[str, Exercise[None, Any]] = {
    "by_role": Exercise(
        setup=world.new_editing,
        judge=judges.judge_by_role,
        stand_in=stand_ins.split_by_role,
        hints=[
            N_("Call `run_team`, and choose another kind of edit for each worker."),
            N_("The workers say what they saved. `read_pages` says what is there. Count that, and call `report`."),
        ],
    ),
    "by_resource": Exercise(
        setup=world.new_editing,
        judge=judges.judge_by_resource,
        stand_in=stand_ins.split_by_page,
        takes_over=stand_ins.has_met_deadline,
        hints=[
            N_("A worker waits when another has the page that it needs. Which split would never make one wait?"),
            N_("The lists in `run_team` have pages too. Give each worker its own."),
        ],
    ),
    "crash": Exercise(
        setup=world.new_publishing,
        judge=judges.judge_crash,
        hints=[
            N_('Remove every line about `busy`, and use `with locks.hold("publish"):` in its place.'),
            N_("Both `site.has` and `site.upload` go inside the block. An answer from before the lock may be stale."),
        ],
    ),
    "resume": Exercise(
        setup=world.new_recovery,
        judge=judges.judge_resume,
        stand_in=stand_ins.finish_publishing,
        takes_over=stand_ins.is_everything_published,
        hints=[
            N_("Read NOTES.md. Two posts were started and never finished. Did they go out?"),
            N_("Call `live_posts`. Publish each post that is on the notes' first line and not on the site."),
        ],
    ),
}
