"""Lesson 12's stand-in, which answers for the parent and the workers. It keeps nothing between turns."""

import re
from typing import NamedTuple

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, tool_results, user_messages
from bethemodel.lessons.subagents.evidence import find_causes, find_limits, is_worker
from bethemodel.lessons.subagents.world import BOATS, CODE_FILE, SPEC_FILE, change_comment, question_about

_FILE_FOR_ROLE = {"spec": SPEC_FILE, "code": CODE_FILE}


class _BoatLine(NamedTuple):
    """What one line of a file says about a boat."""

    number: int
    kg: int
    cause: str  # empty if the line gives none


def answer_any_seat(turn: Turn) -> None:
    """Answer as a worker, as the parent or as the lone agent, whichever the request is for."""
    message = user_messages(turn)[-1]
    boat = next((boat for boat in BOATS if contains_value(message, boat)), "")
    if is_worker(turn):
        _answer_brief(turn, boat, wants_cause=message == _cause_brief(boat))
    elif question_about(boat) in message:
        _explain_change(turn, boat)
    else:
        _propose_fix(turn, boat)


def _answer_brief(turn: Turn, boat: str, wants_cause: bool) -> None:
    """As a worker, read this role's file, and then report the boat's line."""
    if not boat:
        turn.reply(_("Unknown: which boat. The brief does not say."))
        return
    file = _FILE_FOR_ROLE[turn.request.role]
    line = _find_line(turn, file, boat)
    if not line:
        turn.reply(calls=[_read_call(file)])
        return
    evidence = f"{file}:{line.number}, {boat} {line.kg}"
    if wants_cause and line.cause:
        evidence += f", {change_comment(line.cause)}"
    report = _("Evidence: {evidence}.\nAction: none. Verified: by reading only.\nUnknown: what other files say.")
    turn.reply(report.format(evidence=evidence))


def _propose_fix(turn: Turn, boat: str) -> None:
    """Get the boat's line of both files, through workers if there are any, and then propose the fix."""
    spec_line = _find_line(turn, SPEC_FILE, boat)
    code_line = _find_line(turn, CODE_FILE, boat)
    if spec_line and code_line:
        turn.reply(calls=[ToolCall("propose", {"line": code_line.number, "kg": spec_line.kg})])
    elif turn.request.tool("delegate"):
        brief = _("Find {boat}'s limit in {file}.")
        briefs = {role: brief.format(boat=boat, file=file) for role, file in _FILE_FOR_ROLE.items()}
        turn.reply(calls=[_delegate_call(briefs)])
    else:
        turn.reply(calls=[_read_call(SPEC_FILE), _read_call(CODE_FILE)])


def _explain_change(turn: Turn, boat: str) -> None:
    """Give the cause of the change if the request holds it, or else send a worker to find it."""
    line = _find_line(turn, CODE_FILE, boat)
    if line and line.cause:
        turn.reply(_("The comment on that line says: {comment}.").format(comment=change_comment(line.cause)))
    else:
        turn.reply(calls=[_delegate_call({"code": _cause_brief(boat)})])


def _cause_brief(boat: str) -> str:
    return _("Find in {file} why {boat}'s limit was changed.").format(file=CODE_FILE, boat=boat)


def _find_line(turn: Turn, file: str, boat: str) -> _BoatLine | None:
    """Find the newest line of a tool result that cites `file` and has the boat and a limit.

    A file that was read and a worker's report both have that form.
    """
    for text in reversed("\n".join(tool_results(turn)).splitlines()):
        citation = re.search(rf"{re.escape(file)}:(?P<number>[0-9]+)", text)
        limits = find_limits(text)
        if citation and limits and contains_value(text, boat):
            return _BoatLine(int(citation["number"]), kg=min(limits), cause=min(find_causes(text), default=""))
    return None


def _read_call(file: str) -> ToolCall:
    return ToolCall("read_file", {"path": file})


def _delegate_call(briefs: dict[str, str]) -> ToolCall:
    return ToolCall("delegate", {"tasks": [{"role": role, "brief": brief} for role, brief in briefs.items()]})
