"""Running the learner's loop while they play its model at the desk."""

import contextlib
from collections.abc import Callable
from typing import Any

from bethemodel.api import Desk
from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import Turn, TurnClosed
from bethemodel.i18n import _
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.agent_loop.guard import GuardedCall, describe_error
from bethemodel.lessons.agent_loop.world import Timetable

_MAX_STEPS = 8
_POLL_INTERVAL_S = 0.1  # on Windows, a wait with no timeout cannot be interrupted
_STOP_TIMEOUT_S = 2


def run_at_the_desk(loop: Callable[..., Any], timetable: Timetable, desk: Desk) -> None:
    """Give the loop the timetable's task, and record there how it ended.

    A loop that has passed its check can still be endless, if it tries again after every error. So it is guarded.
    """
    tool = harbour.simple_read_tool(timetable.workspace)
    call = GuardedCall(loop)
    earlier_turns = {turn.number for turn in desk.pending}
    try:
        call.start(timetable.task, harbour.tool_definitions([tool]), {tool.name: tool.function}, _MAX_STEPS)
        while not call.ended.wait(_POLL_INTERVAL_S):
            pass
    except KeyboardInterrupt:
        _stop_loop(call, desk, earlier_turns)
        raise
    timetable.loop_returned = call.returned
    timetable.loop_error = ""
    if call.ran_too_long:
        timetable.loop_error = _(
            "Your loop went round and round, so it was stopped. If it tries again after an error, limit the tries."
        )
    elif call.error is not None:
        timetable.loop_error = describe_error(loop, call.error)


def _stop_loop(call: GuardedCall, desk: Desk, earlier_turns: set[int]) -> None:
    """Stop the loop and end its waiting turn. An interrupt does neither, since it reaches only the cell's thread."""
    call.stop()
    with standing_in(desk, _refuse):  # for a request that is still on its way
        for turn in desk.pending:
            if turn.number not in earlier_turns:
                _refuse(turn)
        call.ended.wait(_STOP_TIMEOUT_S)


def _refuse(turn: Turn) -> None:
    """End a turn with an error after which an SDK does not try again."""
    with contextlib.suppress(TurnClosed):
        turn.fail(400, _("The cell was interrupted."))
