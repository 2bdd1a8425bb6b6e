"""The scripts that play the model. Each is given one turn and nothing else."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results


def on_call(turn: Turn) -> None:
    seen = tool_results(turn)
    if not seen:
        turn.reply(calls=[ToolCall("newest_rows")])
    elif len(seen) > 1:
        turn.reply("Two jobs are restarted, and one needs a person.")
    else:
        rows = dict(re.findall(r"(\w+): (.+)", seen[0]))
        calls = []
        for job, state in re.findall(r"(\w+): (alive|exit status 1)\. Log", turn.text()):
            if state != "alive" or re.fullmatch(r"\d\d+ min ago", rows[job]):
                calls.append(ToolCall("restart", {"job": job}))
            elif rows[job] == "cannot be read":
                calls.append(ToolCall("escalate", {"job": job}))
        turn.reply(calls=calls)


def woken(turn: Turn) -> None:
    last = turn.request.items[-1]
    if stalled := re.findall(r"(\w+): stalled", last.text):
        turn.reply(calls=[ToolCall("restart", {"job": job}) for job in stalled])
    else:
        turn.reply("All is well again." if last.kind == "result" else "Nothing to do.")
