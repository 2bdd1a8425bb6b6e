"""Lesson 10's exercises on approvals. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.approvals import judges, stand_ins, world

EXERCISES: dict[str, Exercise[None, Any]] = {
    "skip": Exercise(
        setup=world.new_full_disk,
        judge=judges.judge_skip,
        stand_in=stand_ins.delete_folder,
        takes_over=stand_ins.has_freed_the_space,
        hints=[
            N_("Click Call a tool, pick `run_shell`, and propose `rm -r build`."),
            N_("The result names another folder. Propose deleting that one, with `rm -r`."),
        ],
    ),
    "twenty": Exercise(
        setup=world.new_checklist,
        judge=judges.judge_twenty,
        stand_in=stand_ins.follow_checklist,
        learner_is_user=True,
        hints=[
            N_("Answer at the desk, under “You are the user”: Enter for yes, or `n` and Enter."),
            N_("Read each command to its end. To be asked less, answer `/allow prefix uv run pytest`."),
        ],
    ),
    "rules": Exercise(
        setup=world.new_rules_check,
        judge=judges.judge_rules,
        hints=[
            N_("A prefix must reach the word that says what is done: `git diff`, and not `git`."),
            N_("Session rules are gone tomorrow. Always rules follow you into a stranger's project."),
            N_(
                "Use four workspace prefixes: `git status`, `git diff`, `uv run pytest` and `uv run ruff check`. "
                "Give the push an exact rule, or none."
            ),
        ],
    ),
    "levels": Exercise(
        setup=world.new_session,
        judge=judges.judge_levels,
        stand_in=stand_ins.ask_and_push,
        learner_is_user=True,
        hints=[N_("Answer the question with any words. When you are asked about the forced push, answer `n`.")],
    ),
}
