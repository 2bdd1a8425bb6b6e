"""Writing turns as the text of a recording."""

import json
from collections.abc import Iterable
from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.i18n import _
from bethemodel.recording.models.request import StoredRequest
from bethemodel.recording.models.turn import (
    FORMAT_NAME,
    HEADER_FORMAT,
    StoredCacheUse,
    StoredFailure,
    StoredReply,
    StoredUsage,
    TurnLine,
)
from bethemodel.recording.patch import make_patch
from bethemodel.recording.redaction import Redactor


def write_recording(turns: Iterable[InternalTurn]) -> str:
    """Return the header, and a line for each turn. A request is written as a patch to its conversation's last one."""
    positions = {turn: position for position, turn in enumerate(dict.fromkeys(turns), 1)}
    if not positions:
        raise ValueError(_("There are no turns to save. desk.history has a turn once it has been answered."))
    redactor = Redactor()
    # The redactor sees every request before any text is written, since an early turn may quote a later one's secret.
    requests = {turn: redactor.redact_fields(turn.request) for turn in positions}

    records: list[Json] = [{"format": FORMAT_NAME, "version": HEADER_FORMAT.version, "turns": len(positions)}]
    last_by_conversation: dict[int, tuple[int, Json]] = {}  # the position and the request of its latest turn
    for turn, position in positions.items():
        request = StoredRequest.from_core(requests[turn]).to_json()
        base, base_request = last_by_conversation.get(turn.conversation, (None, None))
        line = _turn_line(turn, positions, redactor, base, make_patch(base_request, request))
        record = line.to_json(with_defaults=True)
        if line.parent is None:
            del record["parent"]  # only a worker's line has this key
        records.append(redactor.redact_json(record))
        last_by_conversation[turn.conversation] = (position, request)
    # It is ASCII only, so that no editor's code page can change it.
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def _turn_line(
    turn: InternalTurn, positions: dict[InternalTurn, int], redactor: Redactor, base: int | None, patch: Json | None
) -> TurnLine:
    def position_above(other: InternalTurn | None) -> int | None:
        """Return another turn's position if it is above this one, since a line can refer only to earlier lines."""
        if other in positions and positions[other] < positions[turn]:
            return positions[other]
        return None

    outcome = turn.outcome
    return TurnLine(
        turn=positions[turn],
        previous=position_above(turn.previous),
        parent=position_above(turn.parent),
        id=turn.id,
        number=turn.number,
        conversation=turn.conversation,
        arrived=turn.arrived,
        ended=turn.ended,
        attempts=turn.attempts,
        progress=tuple(turn.progress),
        reply=StoredReply.from_core(outcome) if isinstance(outcome, Reply) else None,
        failure=StoredFailure.from_core(outcome) if isinstance(outcome, Failure) else None,
        usage=StoredUsage.from_core(turn.usage) if turn.usage else None,
        cache=_cache_use(turn, redactor, previous_is_saved=turn.previous in positions),
        status=turn.delivery.status,
        heartbeats=turn.delivery.heartbeats,
        sent=tuple(map(redactor.redact_response, turn.delivery.chunks)),
        base=base,
        request=patch,
    )


def _cache_use(turn: InternalTurn, redactor: Redactor, *, previous_is_saved: bool) -> StoredCacheUse | None:
    """Return what the cache did, without its break unless that is safe to save.

    A break quotes two requests. The quotation could be half of a secret, or words from a turn that is not saved.
    """
    cache = turn.cache
    if cache is None:
        return None
    if cache.cache_break:
        quoted = [turn.request, turn.previous.request] if turn.previous else [turn.request]
        if not previous_is_saved or any(map(redactor.has_secrets, quoted)):
            cache = replace(cache, cache_break=None)
    return StoredCacheUse.from_core(cache)
