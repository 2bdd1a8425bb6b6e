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
        hints=[N_("Three requests come, one after another. Answer each with one word, such as Rex.")],
    ),
    "recall": Exercise(
        setup=world.new_morning,
        judge=judges.judge_recall,
        stand_in=stand_ins.read_the_name,
        hints=[
            N_("Imagine that you have just sat down, and somebody else answered yesterday. What can you know?"),
            N_("Click Earlier messages on each turn. The assistant's message there is your past, whatever you recall."),
            N_("One request has no Earlier messages at all. Answer UNKNOWN, and give no name."),
        ],
    ),
    "wires": Exercise(
        setup=world.new_strangers_chat,
        judge=judges.judge_wires,
        stand_in=stand_ins.read_the_name,
        takes_over=lambda turn: True,  # the exercise is the code, and the learner has already read names
        hints=[
            N_("Compare what the two calls send. `chat[-1:]` is a list of one message: the last."),
            N_("Write `input=chat`."),
        ],
    ),
    "chain": Exercise(
        setup=world.new_fee_questions,
        judge=judges.judge_chain,
        stand_in=stand_ins.read_the_fee,
        takes_over=stand_ins.is_routine,
        hints=[
            N_("Compare the folds of the two turns under History. Which one has gone?"),
            N_("`instructions` lasts for one request. Add `instructions=lesson.rules` to the second call too."),
        ],
    ),
}
