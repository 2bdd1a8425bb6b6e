"""Lesson 1's exercises on what is in a request. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.hello import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Project, Any]] = {
    "hello": Exercise(
        setup=world.new_greeting,
        judge=judges.judge_hello,
        stand_in=stand_ins.greet,
        hints=[
            N_("The desk opens at the newest message, and folds the rest. Everything folded was sent to you too."),
            N_("Open Instructions. The first message has a rule about greetings, and the second about every reply."),
            N_("Greet the user by their login, and put the current ticket where the second message says."),
        ],
    ),
    "no_project": Exercise(
        setup=world.new_greeting,
        judge=judges.judge_no_project,
        stand_in=stand_ins.greet,
        hints=[
            N_("Open Instructions again. Which of the two rules is still there?"),
            N_("Pretend that you have never seen another request. Greet the user by their login, with no ticket."),
        ],
    ),
    "rename": Exercise(
        setup=world.new_greeting,
        judge=judges.judge_rename,
        stand_in=stand_ins.greet,
        hints=[N_('Replace "human" with any name, such as "the-largest-model-ever", then run the cell and answer.')],
    ),
    "changes": Exercise(
        setup=world.new_quiz,
        judge=judges.judge_changes,
        hints=[
            N_("Ask three things of each change. Who runs the server? What shape is the JSON? What writes the answer?"),
            N_("A new address or host is the provider. New paths or field names are the wire. The rest is the model."),
        ],
    ),
}
