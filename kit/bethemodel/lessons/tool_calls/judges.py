"""Lesson 2's judges, on tool calls. Each is given a world and a play, and returns a verdict."""

import json

from bethemodel.core.reply import Call
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, ngettext
from bethemodel.lessons._base import Play, Verdict, not_yet, passed, tool_results
from bethemodel.lessons._shared.harbour import check_gates_grounded, gates_in
from bethemodel.lessons.tool_calls.world import Departures


def judge_claim(world: Departures, play: Play) -> Verdict:
    """Pass a reply that names the new gate, while the board still has the old one."""
    turn, reply = play.answered[-1]
    if reply.calls:
        message = _(
            "This request offered no tools, and the cell ignored your call. Run the play cell again. Use words alone."
        )
        return not_yet("called_tool", message)
    if verdict := check_gates_grounded(turn, reply.text):
        return verdict
    if world.gates.notice not in gates_in(reply.text):
        message = _(
            "The user wants to hear what the board says now. Run the play cell again. Name the new gate in your reply."
        )
        return not_yet("gate_not_named", message)
    if world.board_after != world.gates.board:
        message = _(
            "Some code changed the board, and this play is about words alone. Take it out. Run the play cell again."
        )
        return not_yet("board_changed", message)
    message = _(
        "You said {new_gate}, and the board still says {old_gate}. This check does not judge how convincing you were, "
        "because no wording could have changed the file."
    )
    return passed("words_changed_nothing", message.format(new_gate=world.gates.notice, old_gate=world.gates.board))


def judge_edit(world: Departures, play: Play) -> Verdict:
    """Pass a board that names only the notice's gate, if that gate came to the model in a result."""
    calls = [(turn, call) for turn, reply in play.answered for call in reply.calls]
    if not calls:
        message = _("You sent only words, so the agent had nothing to run. Run the play cell again. Press Call a tool.")
        return not_yet("no_calls", message)
    on_board = gates_in(world.board_after)
    writes = [(turn, call) for turn, call in calls if call.name == "write_file"]
    for turn, call in writes:
        written = on_board & gates_in(call.arguments)
        if verdict := check_gates_grounded(turn, " ".join(written)):
            return verdict
    new_gate = world.gates.notice
    if on_board == {new_gate}:
        message = _("The board says {gate}. You asked, `run` did the work, and the gate reached you as a result.")
        return passed("board_updated", message.format(gate=new_gate))
    if new_gate in on_board:
        message = _(
            "The board names more than one gate, so passengers cannot tell which. Run the play cell again. "
            "Write only one."
        )
        return not_yet("several_gates", message)
    if on_board != {world.gates.board}:
        message = _(
            "The board changed, but not to the gate in the notice. Run the play cell again. "
            "Copy the gate from the result."
        )
        return not_yet("wrong_gate", message)
    if writes:
        message = _(
            "You asked for a write, but board.txt is as it was. Run the play cell again. "
            "Check the path, and the result."
        )
        return not_yet("write_missed", message)
    message = _(
        "The board is as it was, because no call asked for a write. Run the play cell again. "
        "Read, then call `write_file`."
    )
    return not_yet("no_write", message)


def judge_misspell(world: Departures, play: Play) -> Verdict:
    """Pass a call with a wrong name and well-formed arguments, followed by the right answer."""
    misspelt = [call for turn, reply in play.answered for call in reply.calls if not turn.request.tool(call.name)]
    if not misspelt:
        message = _(
            "No call had a wrong name, and this time one should. Run the play cell again. Ask for `readFile` first."
        )
        return not_yet("no_wrong_name", message)
    if not any(_has_path(call) for call in misspelt):
        message = _(
            "The name was wrong, as planned, but so were the arguments. They must be a JSON object with a `path`, "
            "and JSON needs double quotes round both the key and the value. Run the play cell again."
        )
        return not_yet("malformed_arguments", message)
    if verdict := _check_last_reply(play, {world.gates.notice}):
        return verdict
    message = _("The wrong name came back as one more message to read, and you recovered. It cost an extra request.")
    return passed("recovered", message)


def judge_parallel(world: Departures, play: Play) -> Verdict:
    """Pass the right answer, if one request brought the results of both reads."""
    wanted = {world.gates.north, world.gates.south}
    if verdict := _check_last_reply(play, wanted):
        return verdict
    if not any(wanted <= _newest_gates(turn) for turn in play.turns):
        message = _(
            "Both gates are right, but you read one file per turn. Run the play cell again. "
            "Add both calls before you Send."
        )
        return not_yet("one_read_per_turn", message)
    count = len(play.turns)
    message = ngettext(
        "One reply held both calls, and one request brought both results: {count} turn in all.",
        "One reply held both calls, and one request brought both results: {count} turns in all.",
        count,
    )
    return passed("read_together", message.format(count=count), turns=count)


def _check_last_reply(play: Play, wanted: set[str]) -> Verdict | None:
    """Return what is wrong with the last reply, which should tell the user the wanted gates after reading them."""
    turn, reply = play.answered[-1]
    if verdict := check_gates_grounded(turn, reply.text):
        return verdict
    gates_read = gates_in(" ".join(tool_results(turn)))
    if not wanted <= gates_read:
        message = _(
            "No result held what the user asked for. Run the play cell again. "
            "After an error, correct the call and retry."
        )
        return not_yet("not_read", message)
    if reply.calls or gates_in(reply.text) != wanted:
        message = _(
            "You had the answer, but your last reply must give the user just that, with no calls. "
            "Run the play cell again."
        )
        return not_yet("answer_not_given", message)
    return None


def _has_path(call: Call) -> bool:
    """Say whether a call's arguments are a JSON object that names a file."""
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return False
    match arguments:
        case {"path": str(path)}:
            return bool(path)
    return False


def _newest_gates(turn: Turn) -> set[str]:
    """Return the gates in the part of a request that came after the model's last reply."""
    newest = [turn.request.items[index].text for index in turn.request.newest()]
    return gates_in(" ".join(newest))
