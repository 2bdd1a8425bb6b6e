"""Lesson 8's exercises on a real agent. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.real_agent import bug_fixes, judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Session, Any]] = {
    "unasked": Exercise(
        setup=world.new_imitation_job,
        judge=judges.judge_unasked,
        stand_in=stand_ins.follow_the_rules,
        how_to_start=N_('Ask a connected agent to run the tests, or run the cell with `lesson.play("{name}")`.'),
        hints=[
            N_("You need not read it all. Look at the user's messages, and then near the end of Instructions."),
            N_("Look for the heading House rules. The agent pasted it from the project's AGENTS.md."),
            N_("Give the shell tool the command that starts `python check.py`. Then allow it, as the user."),
        ],
    ),
    "overhead": Exercise(
        setup=world.new_overhead_question,
        judge=judges.judge_overhead,
        hints=[
            N_("One turn's overhead is `turn.tokens.instructions + turn.tokens.tools`."),
            N_("Every turn pays it: `sum(... for turn in turns)`."),
        ],
    ),
    "bare": Exercise(
        setup=world.new_job_with_rules,
        judge=judges.judge_bare,
        stand_in=stand_ins.follow_the_rules,
        takes_over=stand_ins.has_read_the_rules,
        hints=[
            N_("This is a new project, so its command is new too. Where did the last one come from?"),
            N_("Call `read_file` with the path `AGENTS.md`."),
        ],
    ),
    "fix": Exercise(
        setup=world.new_full_size_job,
        judge=bug_fixes.judge_fix,
        stand_in=stand_ins.fix_the_bug,
        how_to_start=N_('Ask a connected agent to fix the test, or run the cell with `lesson.play("{name}")`.'),
        hints=[
            N_("You need not read it all. Under Newest is the task, and Call a tool finds a tool by name."),
            N_("Run the tests: `run_tests` in the kit's agent, or Run a command with `python -m unittest` in another."),
            N_("The failure names a function. Read the shop's file, replace that function's one line, and test again."),
        ],
        retired=True,
    ),
    "lean": Exercise(
        setup=world.new_lean_job,
        judge=bug_fixes.judge_lean,
        stand_in=stand_ins.fix_the_bug,
        hints=[
            N_("Which tools did you really call last time? You must find the fault, see the code and change it."),
            N_('Try `["run_tests", "read_file", "edit_file"]`. The failing test in `test_x.py` is about `x.py`.'),
        ],
        retired=True,
    ),
}
