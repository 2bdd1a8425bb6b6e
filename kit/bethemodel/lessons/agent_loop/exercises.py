"""Lesson 3's exercises on the agent loop. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.agent_loop import fare_job, judges, shell_judges, stand_ins, world

_WHOLE_LOOP = N_("""\
The whole of it:

for step in range(max_steps):
    reply = ask(messages, tools)
    messages.append(reply)
    if not reply.tool_calls:
        return reply.content
    for call in reply.tool_calls:
        try:
            function = functions[call.function.name]
            text = call.function.arguments
            result = function(**json.loads(text))
        except Exception as error:
            result = f"Error: {error!r}"
        messages.append(tool_message(call, result))""")

EXERCISES: dict[str, Exercise[world.Port, Any]] = {
    "one_step": Exercise(
        setup=fare_job.new_fare_job,
        judge=judges.judge_one_step,
        stand_in=stand_ins.set_the_fare,
        hints=[
            N_("Open Instructions on the desk. It gives the shape of a reply, and lists the tools."),
            N_('Type `{"tool": "run_tests"}` in the reply box, with straight double quotes, and press Send.'),
        ],
    ),
    "many_steps": Exercise(
        setup=fare_job.new_fare_job,
        judge=judges.judge_many_steps,
        stand_in=stand_ins.set_the_fare,
        takes_over=stand_ins.is_time_to_test,
        hints=[
            N_("The newest message on the desk is the test's report. It says which fare it wants."),
            N_('Send `set_fare` with that number as `pence`. When the test has passed, send `{"tool": "finish"}`.'),
        ],
    ),
    "loop": Exercise(
        setup=world.new_loop_check,
        judge=judges.judge_loop,
        hints=[
            N_("Start with `for step in range(max_steps):`. In it, call `ask`, and append the reply to `messages`."),
            N_("If `reply.tool_calls` is empty, return `reply.content`. Otherwise: `for call in reply.tool_calls:`."),
            N_(
                "Put the look-up, `json.loads` and the call inside one `try`. In `except Exception as error:`, make "
                "the error the result. Either way, append a `tool` message."
            ),
            _WHOLE_LOOP,
        ],
    ),
    "behind": Exercise(
        setup=world.new_timetable,
        judge=judges.judge_behind,
        stand_in=stand_ins.find_the_gate,
        takes_over=stand_ins.has_just_read_the_timetable,
        hints=[
            N_("These are native calls again, so press Call a tool. Read timetable.txt."),
            N_("The stand-in reads the file that the timetable names. Then give the gate in words, with no call."),
        ],
    ),
    "once": Exercise(
        setup=world.new_project,
        judge=shell_judges.judge_once,
        stand_in=stand_ins.fix_the_test,
        hints=[
            N_("Open Instructions on the desk. It gives the shape of a reply, and each tool's parameters."),
            N_('Type `{"thought": "look", "tool": "run_shell", "parameters": {"command": "python test.py"}}`.'),
        ],
        retired=True,
    ),
    "fix": Exercise(
        setup=world.new_project_to_fix,
        judge=shell_judges.judge_fix,
        stand_in=stand_ins.fix_the_test,
        hints=[
            N_("Run `python test.py` and read the result. If the desk is empty, the cell is waiting for the user."),
            N_("The model cannot see the fare that the cell printed. Use `ask_user`, and answer in the cell."),
            N_("`write_file` takes `path` and `content`, both strings. Then run the test again, and `finish`."),
        ],
        retired=True,
    ),
}
