"""Lesson 5's exercises on tokens. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.tokens import day_judge, day_script, judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Company, Any]] = {
    "line": Exercise(
        setup=world.new_timetable,
        judge=judges.judge_line,
        stand_in=stand_ins.find_the_line,
        hints=[
            N_("Does anything in the request say where in the file the extract starts?"),
            N_("Click Call a tool, and call `read_file` on times.toml with `line_numbers` set. Then give the number."),
        ],
    ),
    "pairs": Exercise(
        setup=world.new_quiz,
        judge=judges.judge_pairs,
        hints=[
            N_("Common English words are one token each, however long. Rare spellings are cut into scraps."),
            N_('You may measure: `lesson.count("some text")`.'),
        ],
    ),
    "day": Exercise(
        setup=world.new_day,
        judge=day_judge.judge_day,
        stand_in=day_script.do_the_job,
        learner_is_user=True,
        how_to_start=N_('Run the cell with `lesson.play("{name}")`.'),
        hints=[
            N_("Which tools do these jobs need? Every other definition is sent with every request for nothing."),
            N_("For each file, hold its tokens in every request against one more request for each job that needs it."),
            N_("Keep `read_file` and `edit_file`. Attach the one file that is both small in tokens and often needed."),
        ],
    ),
    "trim": Exercise(
        setup=world.new_fare_change,
        judge=judges.judge_trim,
        stand_in=stand_ins.copy_the_fare,
        hints=[
            N_("Which tools does this job need? Every other definition is sent on every turn for nothing."),
            N_("Attach two ranges, one for each island, each from its name down to its `car` line."),
            N_("Keep `edit_file`. At the desk, call it with one fare as `old` and the other as `new`. Then say so."),
        ],
        retired=True,
    ),
}
