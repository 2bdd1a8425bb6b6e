"""Lesson 4's exercises on stateless history. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.stateless_history import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Shelter, Any]] = {
    "names": Exercise(
        setup=world.new_naming_day,
        judge=judges.judge_names,
        stand_in=stand_ins.name_a_pet,
        hints=[N_("Three requests come, one after another. Answer each with one word, a different one each time.")],
    ),
    "recall": Exercise(
        setup=world.new_morning,
        judge=judges.judge_recall,
        stand_in=stand_ins.read_the_name,
        hints=[
            N_("Imagine that you have just sat down, and somebody else answered yesterday. What can you know?"),
            N_("Click Earlier messages on each turn. The assistant's message there is your past, whatever you recall."),
            N_("One request has no Earlier messages at all. Say that you cannot tell, and give no name."),
        ],
    ),
    "wires": Exercise(
        setup=world.new_strangers_chat,
        judge=judges.judge_wires,
        stand_in=stand_ins.read_the_name,
        hints=[
            N_("Compare what the two calls send. `chat[-1:]` is a list of one message: the last."),
            N_("Write `input=chat`. At the desk, the name is under Earlier messages."),
        ],
    ),
    "chain": Exercise(
        setup=world.new_fee_questions,
        judge=judges.judge_chain,
        stand_in=stand_ins.read_the_fee,
        hints=[
            N_("Compare the folds of the two turns on the desk. Which one has gone?"),
            N_("`instructions` lasts for one request. Add `instructions=lesson.rules` to the second call too."),
        ],
    ),
}
