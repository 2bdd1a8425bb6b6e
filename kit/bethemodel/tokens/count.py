"""Estimating a request and a reply, framed as OpenAI's chat models frame them."""

from collections.abc import Sequence

from bethemodel.core.json_text import compact_json
from bethemodel.core.reply import Reply
from bethemodel.core.request import PARTS, Item, Request, Tokens
from bethemodel.tokens import namespace
from bethemodel.tokens.images import count_image
from bethemodel.tokens.vocabulary import lengths

MESSAGE_MARKERS = 3  # start, separator and end
REPLY_OPENING = 3
CALL_MARKERS = 3
TOOLS_OVERHEAD, TOOLS_OVERHEAD_WITH_INSTRUCTIONS = 9, 5

# A conversation resends nearly all of its text on every turn. Keyed by hash, so that no request is kept alive here.
_known: dict[tuple[int, int], int] = {}
_MAX_KNOWN = 200_000


def count_texts(texts: Sequence[str]) -> list[int]:
    keys = [(len(text), hash(text)) for text in texts]
    counts = list(map(_known.get, keys))
    new = {key: text for key, text, count in zip(keys, texts, counts, strict=True) if count is None}
    learned = dict(zip(new, lengths(list(new.values())), strict=True)) if new else {}
    if len(_known) >= _MAX_KNOWN:
        _known.clear()
    _known.update(learned)
    return [learned[key] if count is None else count for key, count in zip(keys, counts, strict=True)]


def count_text(text: str) -> int:
    known = _known.get((len(text), hash(text)))
    return count_texts([text])[0] if known is None else known


def uncounted(request: Request) -> int:
    """Roughly how many of a request's characters have not been counted before."""
    new = sum(len(item.text) for item in request.items if (len(item.text), hash(item.text)) not in _known)
    images = sum(len(image.data) for item in request.items for image in item.images)
    return new + images + sum(len(tool.description) for tool in request.tools)


def count_item(item: Item) -> int:
    count = count_text(item.text) + sum(map(count_image, item.images))
    if not item.continues:
        count += MESSAGE_MARKERS + count_text(item.role)
    if item.name:
        count += count_text(item.name) + (CALL_MARKERS if item.kind == "call" else 1)
    return count


def count_request(request: Request) -> Tokens:
    pieces = namespace.pieces(request.tools)
    counts = count_texts([*pieces, *(item.text for item in request.items)])  # all at once; count_item finds them known
    by_item, by_tool = tuple(map(count_item, request.items)), tuple(counts[1 : len(pieces) - 1])
    parts = dict.fromkeys(PARTS, 0)
    for item, count in zip(request.items, by_item, strict=True):
        parts[item.part] += count
    if by_tool:
        overhead = TOOLS_OVERHEAD_WITH_INSTRUCTIONS if parts["instructions"] else TOOLS_OVERHEAD
        parts["tools"] = sum(counts[: len(pieces)]) + overhead
    if request.output_schema is not None:
        parts["instructions"] += count_text(compact_json(request.output_schema))
    parts["messages"] += REPLY_OPENING
    return Tokens(parts["instructions"], parts["tools"], parts["messages"], parts["results"], by_item, by_tool)


def count_reply(reply: Reply) -> int:
    calls = sum(count_text(call.name) + count_text(call.arguments) + CALL_MARKERS for call in reply.calls)
    return count_text(reply.text) + calls
