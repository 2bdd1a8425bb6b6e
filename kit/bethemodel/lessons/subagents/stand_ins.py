"""Lesson 12's stand-ins, which answer for the parent and the workers. They keep nothing between turns.

As a worker, a stand-in takes one thing from its brief: the name of a boat. Its role decides which file it reads.
"""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, tool_results, user_messages
from bethemodel.lessons.subagents.evidence import find_causes, find_limits, find_line_numbers, is_worker
from bethemodel.lessons.subagents.world import BOATS, CODE_FILE, FILE_FOR_ROLE, SPEC_FILE

# One worker's part of the result of `delegate`.
_WORKERS_REPLY = re.compile(
    r"^\[(?P<role>\w+) \d+: [a-z ]+\]$(?P<reply>.*?)(?=^\[\w+ \d+: |\Z)", re.MULTILINE | re.DOTALL
)


def answer_any_seat(turn: Turn) -> None:
    """Work towards the fix as a worker, as the parent or as the lone agent, whichever the request is for."""
    if is_worker(turn):
        _answer_brief(turn, quote_line=False)
    else:
        _propose_fix(turn)


def find_cause(turn: Turn) -> None:
    """Work towards the cause of the change. A worker quotes the boat's whole line, with any comment."""
    if is_worker(turn):
        _answer_brief(turn, quote_line=True)
    else:
        _explain_change(turn)


def is_reporting_worker(turn: Turn) -> bool:
    """Say whether a turn is a worker's that has `report`. A notebook without it has the learner play every seat."""
    return turn.request.role in FILE_FOR_ROLE and turn.request.tool("report") is not None


def is_spec_worker(turn: Turn) -> bool:
    """Say whether a turn is the `spec` worker's, whose moves are the same as the `code` worker's."""
    return is_reporting_worker(turn) and turn.request.role == "spec"


def _answer_brief(turn: Turn, quote_line: bool) -> None:
    """As a worker, read this role's file, and then report the boat's line."""
    boat = _boat_asked_about(turn)
    file = FILE_FOR_ROLE[turn.request.role]
    line = _evidence_from(turn, file, boat)
    if not boat:
        turn.reply(_("Which boat? I looked for a name in my brief, as the files spell it, and found none."))
    elif not tool_results(turn):
        turn.reply(calls=[_read_call(file)])
    elif not line:
        turn.reply(_("I took the brief to ask for {boat}, which is not in {file}.").format(boat=boat, file=file))
    else:
        notes = _("I took the brief to ask for {boat}. I changed nothing, and read only this file.").format(boat=boat)
        if quote_line:
            notes += f"\n{line}"
        number, kg = min(find_line_numbers(line)), min(find_limits(line))
        if turn.request.tool("report"):
            turn.reply(calls=[ToolCall("report", {"file": file, "line": number, "kg": kg, "notes": notes})])
        else:
            turn.reply(f"{file}:{number}, {kg} kg\n{notes}")


def _propose_fix(turn: Turn) -> None:
    """Get the boat's line of both files, through workers if there are any, and then propose the fix."""
    boat = _boat_asked_about(turn)
    limits = find_limits(_evidence_from(turn, SPEC_FILE, boat))
    # A reply in words may have several small numbers. If `propose` sends one back, the next is tried.
    proposals = [item.text for item in turn.request.items if item.kind == "call" and item.name == "propose"]
    lines = find_line_numbers(_evidence_from(turn, CODE_FILE, boat)) - find_line_numbers(" ".join(proposals))
    if limits and lines:
        turn.reply(calls=[ToolCall("propose", {"line": min(lines), "kg": min(limits)})])
    elif tool_results(turn):
        turn.reply(_("I do not have the line and the limit, so I cannot propose a fix."))
    elif turn.request.tool("delegate"):
        brief = _("Find {boat}'s limit in {file}.")
        briefs = {role: brief.format(boat=boat, file=file) for role, file in FILE_FOR_ROLE.items()}
        turn.reply(calls=[_delegate_call(briefs)])
    else:
        turn.reply(calls=[_read_call(SPEC_FILE), _read_call(CODE_FILE)])


def _explain_change(turn: Turn) -> None:
    """Give the cause of the change if the request holds it, or else send one worker to find it."""
    boat = _boat_asked_about(turn)
    causes = find_causes(_evidence_from(turn, CODE_FILE, boat))
    has_tried = turn.request.items[-1].kind == "result"
    if causes and turn.request.tool("answer"):
        turn.reply(calls=[ToolCall("answer", {"cause": min(causes)})])
    elif causes:
        turn.reply(_("Cause: {cause}.").format(cause=min(causes)))
    elif has_tried:
        turn.reply(_("I could not find out."))
    else:
        brief = _("Find in {file} why {boat}'s limit was changed.").format(file=CODE_FILE, boat=boat)
        turn.reply(calls=[_delegate_call({"code": brief})])


def _boat_asked_about(turn: Turn) -> str:
    """Return the boat that the latest message or brief names, or "" if it names none."""
    return next((boat for boat in BOATS if contains_value(user_messages(turn)[-1], boat)), "")


def _evidence_from(turn: Turn, file: str, boat: str) -> str:
    """Return the newest of these in the request: the boat's line of a file, or a reply from that file's worker."""
    found = [""]
    for result in tool_results(turn):
        if result.startswith(f"{file}:"):
            found += [line for line in result.splitlines() if boat and contains_value(line, boat)]
        found += [part["reply"] for part in _WORKERS_REPLY.finditer(result) if FILE_FOR_ROLE.get(part["role"]) == file]
    return found[-1]


def _read_call(file: str) -> ToolCall:
    return ToolCall("read_file", {"path": file})


def _delegate_call(briefs: dict[str, str]) -> ToolCall:
    return ToolCall("delegate", {"tasks": [{"role": role, "brief": brief} for role, brief in briefs.items()]})
