"""Lesson 3's judges, on the agent loop. Each is given a world and a play, and returns a verdict."""

import inspect

from bethemodel.i18n import _, ngettext
from bethemodel.lessons._base import Play, Verdict, ask_to_play_again, not_tried, not_yet, passed, with_unjudged_words
from bethemodel.lessons._shared.harbour import check_gates_grounded, gates_in
from bethemodel.lessons.agent_loop.fare_job import FareJob
from bethemodel.lessons.agent_loop.trials import run_trials
from bethemodel.lessons.agent_loop.world import LoopCheck, Project, Timetable


def judge_one_step(world: FareJob, play: Play) -> Verdict:
    """Pass one step that ran the test, whose result the model never gets to see."""
    if verdict := check_one_readable_step(world, play):
        return verdict
    if not world.reports:
        message = _("The JSON was fine, but the test did not run. Ask for `run_tests`, which has no parameters.")
        return not_yet("test_not_run", ask_to_play_again(message))
    message = _(
        "The test ran, and its result is in the cell. It never reached the desk. You had more to do, and no way to do "
        "it, because nobody sent another request."
    )
    return passed("result_never_came", message)


def check_one_readable_step(world: Project, play: Play) -> Verdict | None:
    """Return a verdict unless the play had one turn, and the agent found a step in its reply."""
    if len(play.turns) > 1:
        message = _("This play is about having one step. Put `max_steps=1` back. Run the play cell again.")
        return not_yet("several_steps", message)
    _turn, reply = play.answered[0]
    if world.parse_call(reply.text).problem:
        message = _(
            "The agent found no step in your text. Run the play cell again. Type one JSON object, as Instructions "
            "shows, with double quotes, and with a `}` for each `{`."
        )
        return not_yet("no_step", message)
    return None


def judge_many_steps(world: FareJob, play: Play) -> Verdict:
    """Pass a play that left the test passing, and was ended by `finish`."""
    _turn, last_reply = play.answered[-1]
    has_finished = world.parse_call(last_reply.text).name == "finish"
    if not world.test_passes:
        if has_finished:
            message = _("You finished with the test still failing, and the loop took your word for it.")
            return not_yet("finished_early", ask_to_play_again(message))
        message = _("The loop ended with the test still failing. Its report says which fare it needs.")
        return not_yet("test_fails", ask_to_play_again(message))
    if not has_finished:
        message = _("The test passes, but you never told the loop to stop. End with `finish`.")
        return not_yet("not_finished", ask_to_play_again(message))
    count = len(play.answered)
    message = ngettext(
        "The test passes, after {count} turn. The agent sent each request without being asked.",
        "The test passes, after {count} turns. The agent sent each request without being asked.",
        count,
    )
    return passed("loop_went_on", message.format(count=count), turns=count)


def judge_loop(world: LoopCheck, play: Play) -> Verdict:
    """Pass a function that works as an agent's loop with each of the scripted models."""
    loop = play.answer
    verdict = _check_signature(loop) or run_trials(loop, world)
    world.passed_loop = loop if verdict.status == "passed" else None
    return verdict


def _check_signature(loop: object) -> Verdict | None:
    """Return why this cannot be called as a loop, or None if it can."""
    if loop is None:
        return not_tried("no_function", _("Run the cell that defines `agent_loop`, and pass the function itself."))
    if not inspect.isfunction(loop) or inspect.iscoroutinefunction(loop) or inspect.isgeneratorfunction(loop):
        message = _("Pass a plain function, made with `def`, with no `async`, no `yield` and no brackets after it.")
        return not_yet("not_plain_function", message)
    try:
        inspect.signature(loop).bind("task", "tools", "functions", "max_steps")
    except TypeError:
        return not_yet("wrong_signature", _("Your function must take `task, tools, functions, max_steps`."))
    return None


def judge_behind(world: Timetable, play: Play) -> Verdict:
    """Pass the right gate, if the model read it and the learner's own loop returned it."""
    turn, reply = play.answered[-1]
    if world.loop_error:
        return not_yet("loop_raised", ask_to_play_again(world.loop_error))
    if reply.calls:
        message = _(
            "Your loop ended while you were still calling tools. Run the play cell again. "
            "Answer in words before the limit."
        )
        return not_yet("still_calling", message)
    if verdict := check_gates_grounded(turn, reply.text):
        return verdict
    if gates_in(reply.text) != {world.gate}:
        message = _(
            "Your answer should name that boat's gate, and no other. Run the play cell again. Start with timetable.txt."
        )
        return not_yet("wrong_gate", message)
    if world.loop_returned != reply.text:
        message = _("Your answer was right, but your loop did not return it. Fix the loop, then play again.")
        return not_yet("answer_not_returned", message)
    count = len(play.turns)
    message = ngettext(
        "Your own loop carried you through {count} turn. That is an agent, and you wrote it.",
        "Your own loop carried you through {count} turns. That is an agent, and you wrote it.",
        count,
    )
    verdict = passed("own_loop_worked", message.format(count=count), turns=count)
    example = _("Gate {gate}.").format(gate=world.gate)
    return with_unjudged_words(verdict, _("The words round the gate"), reply.text, example, value=world.gate)
