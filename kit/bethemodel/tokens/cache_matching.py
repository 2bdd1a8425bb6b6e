"""Finding how far a request starts exactly as an earlier one did, and where it stops doing so."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.core.billing import CacheBreak
from bethemodel.i18n import _
from bethemodel.tokens.cache_blocks import Block, Prompt

_EXCERPT_CHARACTERS = 40  # shown on each side of a break
_MAX_LABEL_CHARACTERS = 100
MAX_CANDIDATES = 16  # of the requests that share equally many blocks, how many are compared character by character


@dataclass(frozen=True)
class PrefixMatch:
    """The longest start that a request shares with an earlier one."""

    blocks: int  # the whole blocks that match
    characters: int = 0  # how much of the next block's text matches
    cache_break: CacheBreak | None = None  # None if the request only adds to the end, or leaves the end off


def match_prefix(prompt: Prompt, earlier: Sequence[Prompt]) -> PrefixMatch:
    """Compare a prompt with the earlier ones, which are given oldest first."""
    shared_blocks, candidates = _most_similar(prompt, earlier)
    old_blocks = [other.block(shared_blocks) for other in candidates if other.block_count > shared_blocks]
    if not old_blocks or shared_blocks == prompt.block_count:
        return PrefixMatch(shared_blocks)
    new = prompt.block(shared_blocks)
    shared_lengths = [_shared_characters(old, new) for old in old_blocks]
    characters = max(shared_lengths)
    latest = candidates[0]
    if latest.block_count == shared_blocks:  # the request continues that one, so nothing broke
        return PrefixMatch(shared_blocks, characters)
    old = old_blocks[shared_lengths.index(characters)]
    return PrefixMatch(shared_blocks, characters, _describe_break(old, new, characters))


def _most_similar(prompt: Prompt, earlier: Sequence[Prompt]) -> tuple[int, list[Prompt]]:
    """Return the most blocks that an earlier prompt shares with this one, and those that share them, latest first."""
    ours = prompt.prefix_hashes
    most_blocks = 0
    candidates: list[Prompt] = []
    for other in reversed(earlier):
        theirs = other.prefix_hashes
        if most_blocks and (len(theirs) < most_blocks or theirs[most_blocks - 1] != ours[most_blocks - 1]):
            continue  # it shares fewer
        shared_blocks = _shared_blocks(ours, theirs)
        if shared_blocks > most_blocks:
            most_blocks = shared_blocks
            candidates = []
        candidates.append(other)
    return most_blocks, candidates[:MAX_CANDIDATES]


def _shared_blocks(ours: Sequence[int], theirs: Sequence[int]) -> int:
    """Return the index of the first prefix hash that differs. All later ones differ too, so a binary search will do."""
    return bisect_left(range(min(len(ours), len(theirs))), True, key=lambda index: ours[index] != theirs[index])


def _shared_characters(old: Block, new: Block) -> int:
    """Return how many characters two blocks start with in common, by a binary search."""
    if old.label != new.label:
        return 0
    return bisect_left(range(len(old.text)), True, key=lambda index: not new.text.startswith(old.text[: index + 1]))


def _describe_break(old: Block, new: Block, characters: int) -> CacheBreak:
    """Quote what differs between two blocks: their labels, their text, or else their images."""
    if old.label != new.label:
        return CacheBreak(new.json_path, 0, "", _labelled_excerpt(old), _labelled_excerpt(new))
    if old.text == new.text:
        old_excerpt = _("[images: {count}]").format(count=len(old.images))
        new_excerpt = _("[other images: {count}]").format(count=len(new.images))
    else:
        old_excerpt = old.text[characters : characters + _EXCERPT_CHARACTERS]
        new_excerpt = new.text[characters : characters + _EXCERPT_CHARACTERS]
    before = new.text[max(0, characters - _EXCERPT_CHARACTERS) : characters]
    return CacheBreak(new.json_path, characters, before, old_excerpt, new_excerpt)


def _labelled_excerpt(block: Block) -> str:
    return f"[{block.label[:_MAX_LABEL_CHARACTERS]}] {block.text[:_EXCERPT_CHARACTERS]}"
