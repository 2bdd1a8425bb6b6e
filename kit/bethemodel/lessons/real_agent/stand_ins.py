"""A script that knows how shops add up, and learns the rest from tool results."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results

_BODIES = {
    "subtotal": "return price * count",
    "delivery": "return 0 if amount >= FREE_DELIVERY_FROM else DELIVERY",
    "after_voucher": "return max(amount - voucher, 0)",
}


def fix(turn: Turn) -> None:
    if missing := [name for name in ("run_tests", "read_file", "edit_file") if not turn.request.tool(name)]:
        turn.reply(f"I would need {', '.join(missing)} for that.")
        return
    seen = tool_results(turn)
    if len(seen) in (0, 3):
        turn.reply(calls=[ToolCall("run_tests")])
        return
    shop, function = re.findall(r"test_(\w+)\.Orders\.test_(\w+)", seen[0])[0]
    if len(seen) == 1:
        turn.reply(calls=[ToolCall("read_file", {"path": f"{shop}.py"})])
    elif len(seen) == 2:
        old = re.findall(rf"def {function}\(.*\n +(.*)", seen[1])[0]
        turn.reply(calls=[ToolCall("edit_file", {"path": f"{shop}.py", "old": old, "new": _BODIES[function]})])
    else:
        turn.reply(f"I changed {function}. {seen[-1].splitlines()[-1]}")
