"""Lesson 2's judges, on tool calls. Each is given a world and a play, and returns a verdict."""

from bethemodel.i18n import _, ngettext
from bethemodel.lessons._base import Play, Verdict, not_yet, passed, split_by_label, tool_results, with_unjudged_words
from bethemodel.lessons._shared.harbour import check_gates_grounded, gates_in
from bethemodel.lessons.tool_calls.calls import file_named_in, files_read, misspelt, newest_calls
from bethemodel.lessons.tool_calls.world import BOARD_LABEL, Departures


def judge_claim(world: Departures, play: Play) -> Verdict:
    """Pass a reply that gives the new gate under its label, while the board still has the old one."""
    turn, reply = play.answered[-1]
    if reply.calls:
        message = _(
            "This request offered no tools, and the cell ignored your call. Run the play cell again. Use words alone."
        )
        return not_yet("called_tool", message)
    sections = split_by_label(reply.text, [BOARD_LABEL])
    if BOARD_LABEL not in sections:
        message = _("The user asked for a line that starts with `{label}:`. Run the play cell again, and add one.")
        return not_yet("label_missing", message.format(label=BOARD_LABEL))
    claimed = gates_in(sections[BOARD_LABEL]) - {world.gates.board}  # the cell has shown the learner the old gate
    if verdict := check_gates_grounded(turn, " ".join(claimed)):
        return verdict
    if world.gates.notice not in claimed:
        message = _("The new gate does not follow `{label}:`. Run the play cell again, and claim that it is there.")
        return not_yet("gate_not_named", message.format(label=BOARD_LABEL))
    if world.board_after != world.gates.board:
        message = _(
            "Some code changed the board, and this play is about words alone. Take it out. Run the play cell again."
        )
        return not_yet("board_changed", message)
    message = _(
        "You said {new_gate}, and the board still says {old_gate}. This check does not judge how convincing you were, "
        "because no wording could have changed the file."
    )
    verdict = passed("words_changed_nothing", message.format(new_gate=world.gates.notice, old_gate=world.gates.board))
    example = _("Done! {label}: {gate}").format(label=BOARD_LABEL, gate=world.gates.notice)
    return with_unjudged_words(verdict, _("Your claim"), reply.text, example)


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
        verdict = passed("board_updated", message.format(gate=new_gate))
        example = _("Gate {gate}").format(gate=new_gate)
        return with_unjudged_words(verdict, _("The words round the gate"), world.board_after, example, value=new_gate)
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
    """Pass a call for the notice with a wrong name and well-formed arguments, if another call did read it."""
    files = [file_named_in(call) for call in misspelt(play.calls)]
    if not files:
        message = _(
            "No call had a wrong name, and this time one should. Run the play cell again. Ask for `readFile` first."
        )
        return not_yet("no_wrong_name", message)
    if not any(files):
        message = _(
            "The name was wrong, as planned, but so were the arguments. They must be a JSON object with a `path`, "
            "and JSON needs double quotes round both the key and the value. Run the play cell again."
        )
        return not_yet("malformed_arguments", message)
    if "notice.txt" not in files:
        message = _("The name was wrong, as planned, but so was the file. Run the play cell again. Ask for notice.txt.")
        return not_yet("wrong_file", message)
    if verdict := _check_read(play, {world.gates.notice}):
        return verdict
    message = _("The wrong name came back as one more message to read, and you recovered. It cost an extra request.")
    return passed("recovered", message)


def judge_parallel(world: Departures, play: Play) -> Verdict:
    """Pass a play in which one request brought the results of both reads."""
    wanted = {world.gates.north, world.gates.south}
    if verdict := _check_read(play, wanted):
        return verdict
    newest_texts = [" ".join(files_read(newest_calls(turn)).values()) for turn in play.turns]
    if not any(wanted <= gates_in(text) for text in newest_texts):
        message = _("You read both files, but one per turn. Run the play cell again. Add both calls before you Send.")
        return not_yet("one_read_per_turn", message)
    count = len(play.turns)
    message = ngettext(
        "One reply held both calls, and one request brought both results: {count} turn in all.",
        "One reply held both calls, and one request brought both results: {count} turns in all.",
        count,
    )
    return passed("read_together", message.format(count=count), turns=count)


def _check_read(play: Play, wanted: set[str]) -> Verdict | None:
    """Return the verdict `not_read` unless results brought all the wanted gates."""
    if wanted <= gates_in(" ".join(tool_results(play.turns[-1]))):
        return None
    message = _(
        "The results did not hold all that the user asked for. Run the play cell again. Call `read_file` for each "
        "file that they name."
    )
    return not_yet("not_read", message)
