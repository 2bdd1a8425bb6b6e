"""Lesson 8's stand-in. It knows how a shop's sums should go, and learns the rest from tool results."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, join_list
from bethemodel.lessons._base import tool_results

_NEEDED_TOOLS = ("run_tests", "read_file", "edit_file")
_RIGHT_LINES = {  # the one line of each function
    "subtotal": "return price * count",
    "delivery": "return 0 if amount >= FREE_DELIVERY_FROM else DELIVERY",
    "after_voucher": "return max(amount - voucher, 0)",
}


def fix_the_bug(turn: Turn) -> None:
    """Take the next step: run the tests, read the code, replace the faulty line, run the tests again, and report."""
    if missing := [name for name in _NEEDED_TOOLS if not turn.request.tool(name)]:
        turn.reply(_("I would need {tools} for that.").format(tools=join_list(missing)))
        return
    results = tool_results(turn)
    if not results:
        turn.reply(calls=[ToolCall("run_tests")])
        return
    first_report, *later_results = results
    module, function = re.findall(r"test_(\w+)\.Orders\.test_(\w+)", first_report, re.ASCII)[0]
    path = f"{module}.py"
    match later_results:
        case []:
            turn.reply(calls=[ToolCall("read_file", {"path": path})])
        case [code]:
            faulty_line = re.findall(rf"def {function}\(.*\n +(.*)", code)[0]
            turn.reply(calls=[ToolCall("edit_file", {"path": path, "old": faulty_line, "new": _RIGHT_LINES[function]})])
        case [_code, _edit_result]:
            turn.reply(calls=[ToolCall("run_tests")])
        case [*_earlier, last_report]:
            change = _("I changed {function}.").format(function=function)
            turn.reply(f"{change} {last_report.splitlines()[-1]}")
