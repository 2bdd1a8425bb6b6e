"""One stand-in for every seat. It keeps nothing between turns, so it could be a different one each time."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons.subagents.evidence import all_results, asked
from bethemodel.lessons.subagents.world import BOATS, CODE, SPEC

_FILES = {"spec": SPEC, "code": CODE}


def answer(turn: Turn) -> None:
    boat = next((boat for boat in BOATS if boat in asked(turn)), "")
    if turn.request.role:
        _work(turn, boat)
    elif asked(turn).startswith("Why"):
        _explain(turn, boat)
    else:
        _fix(turn, boat)


def _read(*names: str) -> list[ToolCall]:
    return [ToolCall("read_file", {"path": name}) for name in names]


def _delegate(**briefs: str) -> list[ToolCall]:
    return [ToolCall("delegate", {"tasks": [{"role": role, "brief": brief} for role, brief in briefs.items()]})]


def _find(turn: Turn, name: str, boat: str) -> re.Match[str] | None:
    return re.search(rf"{name}:(?P<line>\d+)\D+{boat}\D+(?P<kg>\d+)(?:.*# (?P<note>.*))?", all_results(turn))


def _work(turn: Turn, boat: str) -> None:
    name = _FILES[turn.request.role]
    if not boat:
        turn.reply("Unknown: which boat. The brief does not say.")
    elif not (found := _find(turn, name, boat)):
        turn.reply(calls=_read(name))
    else:
        note = f", {found['note']}" if "why" in asked(turn).lower() else ""
        turn.reply(
            f"Evidence: {name}:{found['line']}, {boat} {found['kg']}{note}.\n"
            "Action: none. Verified: by reading only.\nUnknown: what other files say."
        )


def _fix(turn: Turn, boat: str) -> None:
    spec, code = _find(turn, SPEC, boat), _find(turn, CODE, boat)
    if spec and code:
        turn.reply(calls=[ToolCall("propose", {"line": int(code["line"]), "kg": int(spec["kg"])})])
    elif turn.request.tool("delegate"):
        turn.reply(calls=_delegate(**{role: f"Find {boat}'s limit in {name}." for role, name in _FILES.items()}))
    else:
        turn.reply(calls=_read(SPEC, CODE))


def _explain(turn: Turn, boat: str) -> None:
    if found := re.search(rf"{boat}.*(changed after the \w+)", all_results(turn)):
        turn.reply(f"It was {found[1]}.")
    else:
        turn.reply(calls=_delegate(code=f"Find in {CODE} why {boat}'s limit was changed."))
