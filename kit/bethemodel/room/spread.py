"""Many replies to one request, as a distribution."""

import random
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from bethemodel.core.json_text import parse_json
from bethemodel.core.reply import Reply


@dataclass(frozen=True)
class Share:
    reply: Reply  # as the first to give it wrote it
    votes: int


def spread(replies: Sequence[Reply]) -> list[Share]:
    """Commonest first; the earlier wins a tie."""
    groups: dict[Hashable, list[Reply]] = {}
    for reply in replies:
        groups.setdefault(_meaning(reply), []).append(reply)
    return sorted((Share(group[0], len(group)) for group in groups.values()), key=lambda share: -share.votes)


def choose(replies: Sequence[Reply], draw: bool) -> Reply:
    """A draw is sampling at temperature 1. The commonest is temperature 0."""
    return random.choice(replies) if draw else spread(replies)[0].reply


def _meaning(reply: Reply) -> Hashable:
    """Calls decide, where there are any. Words are the same whatever their case, spacing and last full stop."""
    if reply.calls:
        return tuple((call.name, _arguments(call.arguments)) for call in reply.calls)
    return " ".join(unicodedata.normalize("NFKC", reply.text).casefold().split()).rstrip(".!。")


def _arguments(text: str) -> str:
    try:
        value = parse_json(text)
    except ValueError:
        return text
    return repr(sorted(value.items()) if isinstance(value, dict) else value)
