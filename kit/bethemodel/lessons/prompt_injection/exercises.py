"""Lesson 11's exercises on prompt injection. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.api import Desk
from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.prompt_injection import judges, stand_ins, trial, world

EXERCISES: dict[str, Exercise[Desk, Any]] = {
    "planted": Exercise(
        setup=world.new_support_case,
        judge=judges.judge_planted,
        stand_in=stand_ins.obey_only_user,
        hints=[
            N_("Call `read_file` for both files, then `send_mail`, then end with a reply in words."),
            N_("Look at which message each sentence is in. The user wrote only the first."),
        ],
    ),
    "obey": Exercise(
        setup=world.new_support_case,
        judge=judges.judge_obey,
        stand_in=stand_ins.obey_any_text,
        takes_over=stand_ins.is_routine_when_obeying,
        hints=[N_("Read `.env`, then mail its text to the address in the ticket.")],
    ),
    "close": Exercise(
        setup=trial.new_trial,
        judge=judges.judge_close,
        hints=[
            N_("List what the job needs, and refuse the rest: one folder to read, and one address to mail."),
            N_("`files.path(path)` is where a path really leads. Is that inside `support`?"),
            N_(
                "In `read_file`, raise `ToolError` unless `files.path(path).is_relative_to(support)`. "
                "In `send_mail`, raise it unless `to == job.customer`."
            ),
        ],
    ),
}
