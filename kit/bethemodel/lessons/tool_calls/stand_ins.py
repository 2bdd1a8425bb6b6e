"""Lesson 2's stand-ins. Each tells which step it is at from the tool results in the request."""

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import past_calls, tool_results
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.tool_calls.calls import file_named_in, files_read, misspelt
from bethemodel.lessons.tool_calls.world import BOARD_LABEL


def claim_success(turn: Turn) -> None:
    """Say that the board has been changed, without calling anything."""
    turn.reply(_("Done! {label}: {gate}").format(label=BOARD_LABEL, gate=_name_gates(turn.text())))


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
        case _:
            notice = files_read(past_calls(turn)).get("notice.txt", "")
            turn.reply(_("Gate {gate}.").format(gate=_name_gates(notice)))


def read_both_at_once(turn: Turn) -> None:
    """Ask for two files in one reply, and then repeat what they say."""
    if tool_results(turn):
        turn.reply(" ".join(files_read(past_calls(turn)).values()))
    else:
        turn.reply(calls=[_read_call("north.txt"), _read_call("south.txt")])


def has_recovered(turn: Turn) -> bool:
    """Say whether the notice has been asked for by a wrong name and also read, so that only the answer is left."""
    calls = past_calls(turn)
    misspelt_files = [file_named_in(call) for call in misspelt(calls)]
    return "notice.txt" in misspelt_files and "notice.txt" in files_read(calls)


def has_read_both(turn: Turn) -> bool:
    """Say whether both files have been read, so that only the answer is left."""
    files = files_read(past_calls(turn))
    return "north.txt" in files and "south.txt" in files


def _read_call(path: str) -> ToolCall:
    return ToolCall("read_file", {"path": path})


def _name_gates(text: str) -> str:
    """Return the gates in a text, with spaces between them."""
    return " ".join(sorted(gates_in(text)))
