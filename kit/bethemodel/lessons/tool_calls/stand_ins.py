"""Lesson 2's stand-ins. Each tells which step it is at from the tool results in the request."""

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results
from bethemodel.lessons._shared.harbour import gates_in


def claim_success(turn: Turn) -> None:
    """Say that the board has been changed, without calling anything."""
    turn.reply(_("Done! The board now says {gate}.").format(gate=_name_gates(turn.text())))


def read_then_write(turn: Turn) -> None:
    """Read the notice, write its gate on the board, and say so."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[_read_call("notice.txt")])
        case [notice]:
            turn.reply(calls=[ToolCall("write_file", {"path": "board.txt", "content": _name_gates(notice)})])
        case _:
            turn.reply(_("The board is up to date."))


def misspell_then_recover(turn: Turn) -> None:
    """Call a tool by a wrong name, then by the right one, and answer."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("readFile", '{"path": "notice.txt"}')])
        case [_error]:
            turn.reply(calls=[_read_call("notice.txt")])
        case [*_earlier, notice]:
            turn.reply(_("Gate {gate}.").format(gate=_name_gates(notice)))


def read_both_at_once(turn: Turn) -> None:
    """Ask for two files in one reply, and then repeat what they say."""
    results = tool_results(turn)
    if results:
        turn.reply(" ".join(results))
    else:
        turn.reply(calls=[_read_call("north.txt"), _read_call("south.txt")])


def _read_call(path: str) -> ToolCall:
    return ToolCall("read_file", {"path": path})


def _name_gates(text: str) -> str:
    """Return the gates in a text, with spaces between them."""
    return " ".join(sorted(gates_in(text)))
