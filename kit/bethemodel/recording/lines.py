"""The format: a header, then a line of JSON for each turn. docs/recordings.md describes it, and it is promised."""

import json
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bethemodel._system import text_files
from bethemodel.core.billing import CacheUse
from bethemodel.core.json_text import Json, compact_json, replace_surrogates
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import Delivery, InternalTurn
from bethemodel.recording import changes
from bethemodel.recording.credentials import Redactor
from bethemodel.recording.shapes import NUMBER, built, field, plain
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire.overflow import context_too_long

FORMAT, VERSION = "bethemodel-recording", 1
_LAST_TIME = 32_000_000_000  # the year 2984. Later ones are beyond some systems' calendars.


def write(turns: Iterable[InternalTurn], secrets: Iterable[str] = ()) -> str:
    listed = list(dict.fromkeys(turns)) if isinstance(turns, Iterable) else [turns]
    if isinstance(turns, InternalTurn) or not all(isinstance(turn, InternalTurn) for turn in listed):
        raise TypeError("The first argument is a list of turns, such as desk.history or [turn].")
    if not listed:
        raise ValueError("There are no turns to save. desk.history has a turn once it has been answered.")
    scrubber = Redactor(secrets)
    requests = [scrubber.request(turn.request) for turn in listed]  # all first: an early turn may quote a later secret
    positions = {turn: position for position, turn in enumerate(listed, 1)}
    records: list[Json] = [{"format": FORMAT, "version": VERSION, "turns": len(listed)}]
    latest: dict[int, tuple[int, Json]] = {}  # by conversation
    for (turn, position), request in zip(positions.items(), requests, strict=True):
        base, old = latest.get(turn.conversation, (None, None))
        latest[turn.conversation] = position, (new := plain(request))
        previous = positions.get(turn.previous) if turn.previous else None
        record: Json = {"turn": position, "previous": previous if previous and previous < position else None}
        if turn.parent and positions.get(turn.parent, position) < position:
            record["parent"] = positions[turn.parent]
        record |= _facts(turn, scrubber, follows=previous is not None) | {
            "base": base,
            "request": changes.between(old, new),
        }
        records.append(scrubber.value(record))
    # ASCII only, so that no editor's code page can change it.
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def _facts(turn: InternalTurn, scrubber: Redactor, *, follows: bool) -> Json:
    outcome, delivery, cache = turn.outcome, turn.delivery, turn.cache
    # A break quotes two requests. That could be half of a secret, or words from a conversation that is not saved.
    quoted = (it.request for it in (turn, turn.previous) if it)
    if cache and cache.broke and (not follows or any(map(scrubber.finds, quoted))):
        cache = replace(cache, broke=None)
    return {
        "id": turn.id,
        "number": turn.number,
        "conversation": turn.conversation,
        "arrived": turn.arrived,
        "ended": turn.ended,
        "attempts": turn.attempts,
        "progress": list(turn.progress),
        "reply": plain(outcome) if isinstance(outcome, Reply) else None,
        "failure": plain(outcome) if isinstance(outcome, Failure) else None,
        "usage": plain(turn.usage),
        "cache": plain(cache),
        "status": delivery.status,
        "heartbeats": delivery.heartbeats,
        "sent": [scrubber.echo(chunk) for chunk in delivery.chunks],
    }


def read(data: bytes, name: str) -> tuple[list[InternalTurn], str]:
    """The turns that can be read, and what is wrong with the rest. Raises ValueError if there are none."""
    problems = []
    try:
        text = text_files.decode_text(data, name)
    except text_files.NotTextError as error:
        text = error.readable.rpartition("\n")[0]
        if not text:
            raise
        problems.append(str(error))
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not numbered:
        raise ValueError(f"{name} is empty.")
    expected = _header(*numbered[0], name)
    found: dict[int, tuple[InternalTurn, Json]] = {}
    for number, line in numbered[1:]:
        try:
            if (record := _parse(line)).get("format") == FORMAT:
                problems.append(f"{name}, line {number}: a second recording starts here. Give it a file of its own.")
                break
            _add(record, found)
        except (ValueError, RecursionError) as error:
            cut = isinstance(error, json.JSONDecodeError) and number == numbered[-1][0] and len(found) < expected
            problems.append(f"{name}, line {number}: {_cause(error)}.{' The file may have been cut short.' * cut}")
    if len(found) < expected and not problems:
        problems.append(f"{name}, line {numbered[-1][0]}: the file ends here, with turns missing.")
    if not found:
        raise ValueError(f"{problems[0] if problems else name + ' has no turns.'} No turn could be read.")
    more = f" Lines with a fault: {len(problems):,}." * (len(problems) > 1)
    damage = f"{problems[0]}{more} Turns read: {len(found):,} of {expected:,}." if problems else ""
    return [turn for turn, _ in found.values()], damage


def _header(number: int, line: str, name: str) -> int:
    """How many turns the file should have."""
    place = f"{name}, line {number}"
    try:
        header = _parse(line)
    except (ValueError, RecursionError) as error:
        advice = "A recording starts with a header, and has one JSON object on each line."
        raise ValueError(f"{place}: {_cause(error)}. {advice}") from None
    match header:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT and version > VERSION:
            problem = f"this is a version {version} recording, and this release reads up to version {VERSION}"
            raise ValueError(f"{place}: {problem}. Upgrade bethemodel to open it.")
        case {"format": str(kind), "version": 1, "turns": int(count)} if kind == FORMAT:
            return count
    raise ValueError(f"{place}: this is not the header of a recording, which has its format, version and turns.")


def _parse(line: str) -> Json:
    # Not read_json: its limit on nesting is a request's, and here a request is wrapped in more levels.
    record = json.loads(line.lstrip("\ufeff"), parse_constant=_finite, parse_float=_finite)
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    mended: Json = json.loads(replace_surrogates(compact_json(record))) if "\\ud" in line.lower() else record
    return mended


def _finite(spelling: str) -> float:
    if not math.isfinite(number := float(spelling)):
        raise ValueError(f"{spelling[:20]} is not a number that JSON can hold")
    return number


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _add(record: Json, found: dict[int, tuple[InternalTurn, Json]]) -> None:
    position, base = field(record, "turn", int), field(record, "base", int, None)
    if position in found:
        raise ValueError(f"turn {position} is there twice")
    if base is not None and base not in found:
        raise ValueError(f"it builds on turn {base}, which could not be read")
    if "request" not in record:
        raise ValueError("request is missing")
    request: Any = changes.apply(found[base][1] if base is not None else None, record["request"])
    turn = _turn(record, built(Request, request, "request"))
    if previous := found.get(field(record, "previous", int, None)):
        turn.previous = previous[0]
    if parent := found.get(field(record, "parent", int, None)):
        turn.parent = parent[0]
    found[position] = turn, request


def _turn(record: Json, request: Request) -> InternalTurn:
    turn = InternalTurn(request, TOKENIZER, context_too_long)
    turn.id, turn.number = field(record, "id", str), field(record, "number", int)
    turn.conversation, turn.attempts = field(record, "conversation", int), field(record, "attempts", int, 1)
    turn.arrived = field(record, "arrived", NUMBER)
    turn.ended = ended = field(record, "ended", NUMBER, turn.arrived)
    if not (0 <= turn.arrived < _LAST_TIME and 0 <= ended < _LAST_TIME):
        raise ValueError("arrived and ended must be seconds since 1970")
    turn.progress = list(field(record, "progress", [str], ()))
    turn.outcome = field(record, "reply", Reply, None) or field(record, "failure", Failure, None)
    turn.state = "answered" if isinstance(turn.outcome, Reply) else "failed" if turn.outcome else "hung up"
    turn.usage = field(record, "usage", Usage, None)
    turn.cache = field(record, "cache", CacheUse, None)
    turn.delivery = Delivery(
        status=field(record, "status", int, None),
        chunks=list(field(record, "sent", [str], ())),
        heartbeats=field(record, "heartbeats", int, 0),
    )
    return turn
