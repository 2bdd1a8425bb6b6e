"""Lesson 3's exercises on the agent loop. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.agent_loop import judges, stand_ins, world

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
    "once": Exercise(
        setup=world.new_project,
        judge=judges.judge_once,
        stand_in=stand_ins.fix_the_test,
        hints=[
            N_("Open Instructions on the desk. It gives the shape of a reply, and each tool's parameters."),
            N_('Type `{"thought": "look", "tool": "run_shell", "parameters": {"command": "python test.py"}}`.'),
        ],
    ),
    "fix": Exercise(
        setup=world.new_project_to_fix,
        judge=judges.judge_fix,
        stand_in=stand_ins.fix_the_test,
        hints=[
            N_("Run `python test.py` and read the result. If the desk is empty, the cell is waiting for the user."),
            N_("The model cannot see the fare that the cell printed. Use `ask_user`, and answer in the cell."),
            N_("`write_file` takes `path` and `content`, both strings. Then run the test again, and `finish`."),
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
        hints=[
            N_("These are native calls again, so press Call a tool. Read timetable.txt."),
            N_("The timetable names another file. Read that, then give the gate in words, with no call."),
        ],
    ),
}
