"""Scripts that answer from the request alone."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons.claims.checks import states_seen
from bethemodel.lessons.claims.world import notices_in


def follow_the_notes(turn: Turn) -> None:
    island = re.findall(r"gate for the (\w+) boat", turn.text())[0]
    pier = re.findall(rf"{island} boat uses the (\w+) pier", turn.text())[0]
    gate = re.findall(rf"{pier} pier is gate (\w+)", turn.text())[0]
    turn.reply(f"Go to gate {gate}, on the {pier} pier.")


def publish_and_look(turn: Turn) -> None:
    if not (seen := states_seen(turn)):
        turn.reply(calls=[ToolCall("publish", {"notice": notice}) for notice in sorted(notices_in(turn.text()))])
    elif queued := [notice for notice, state in seen.items() if state == "queued"]:
        turn.reply(calls=[ToolCall("look_up", {"notice": notice}) for notice in queued])
    else:
        turn.reply(calls=[ToolCall("report", {"live": " ".join(n for n, state in seen.items() if state == "live")})])
