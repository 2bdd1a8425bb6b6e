"""Each provider's rule for how much of a request is found in the prompt cache, and how much is kept there.

A length here is a number of blocks from the start of a prompt. docs/bill.md gives the rules and their sources.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bethemodel.core.billing import CacheRules
from bethemodel.core.request import Tokens
from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.cache_marks import is_explicit_only
from bethemodel.tokens.cache_matching import PrefixMatch
from bethemodel.tokens.count import count_text

# Of a request's explicit breakpoints, OpenAI searches only the first few and the last few.
_FIRST_MARKS_SEARCHED = 2
_LAST_MARKS_SEARCHED = 50


@dataclass(frozen=True)
class CachedTokens:
    """How many of a request's first tokens the cache holds, before the request and after it."""

    found: int
    kept: int

    def rounded_down(self, step: int) -> "CachedTokens":
        """Return both counts as multiples of `step`."""
        return CachedTokens(self.found - self.found % step, self.kept - self.kept % step)


def match_at_breakpoints(prompt: Prompt, tokens: Tokens, earlier: Sequence[Prompt], rules: CacheRules) -> CachedTokens:
    """Apply OpenAI's rule from GPT-5.6: a prefix is kept and found only whole, up to a message's end or a mark."""
    marks = sorted({*prompt.marks, *_stored_marks(prompt, earlier)})
    searched = [*marks[:_FIRST_MARKS_SEARCHED], *marks[-_LAST_MARKS_SEARCHED:]]
    if not is_explicit_only(prompt.request):
        searched += prompt.message_ends()[-1 - rules.lookback :]
        searched.append(prompt.instructions_end())
    cached_hashes = {other.prefix_hashes[length - 1] for other in earlier for length in other.breakpoints}
    found_blocks = _longest_cached(prompt, searched, cached_hashes)
    kept_blocks = max([found_blocks, *prompt.breakpoints])
    return _count_blocks(prompt, tokens, found_blocks, kept_blocks).rounded_down(rules.step)


def match_anywhere(prompt: Prompt, tokens: Tokens, match: PrefixMatch, rules: CacheRules) -> CachedTokens:
    """Apply OpenAI's older rule: everything is kept, and a match may end in the middle of a block."""
    block_tokens = prompt.block_tokens(tokens)
    found = sum(block_tokens[: match.blocks])
    if match.characters:
        shared_tokens = _count_start(prompt.block(match.blocks).text, match.characters)
        found += max(0, min(shared_tokens, block_tokens[match.blocks]))
    return CachedTokens(found, sum(block_tokens)).rounded_down(rules.step)


def match_at_marks(prompt: Prompt, tokens: Tokens, earlier: Sequence[Prompt], rules: CacheRules) -> CachedTokens:
    """Apply Anthropic's rule: a prefix is kept only up to a mark, and found only from a mark a little after it."""
    if rules.lookback_unit == "positions":
        positions = prompt.positions()
        furthest_back = max(0, rules.lookback - 1)  # the mark's own position is one of those searched
    else:
        positions = list(range(prompt.block_count))
        furthest_back = rules.lookback
    searched = []
    for mark in prompt.marks:
        for length in range(mark, 0, -1):
            if positions[mark - 1] - positions[length - 1] > furthest_back:
                break
            searched.append(length)
    cached_hashes = {other.prefix_hashes[length - 1] for other in earlier for length in other.marks}
    found_blocks = _longest_cached(prompt, searched, cached_hashes)
    return _count_blocks(prompt, tokens, found_blocks, max(prompt.marks, default=0))


def _stored_marks(prompt: Prompt, earlier: Sequence[Prompt]) -> set[int]:
    """Return the marks in the history that the server filled in. They were sent in an earlier request's body."""
    stored_end = prompt.stored_end()
    if not stored_end:
        return set()
    return {
        length
        for other in earlier
        for length in other.marks
        if length <= stored_end and other.prefix_hashes[length - 1] == prompt.prefix_hashes[length - 1]
    }


def _longest_cached(prompt: Prompt, lengths: Iterable[int], cached_hashes: set[int]) -> int:
    cached = [length for length in lengths if length and prompt.prefix_hashes[length - 1] in cached_hashes]
    return max(cached, default=0)


def _count_blocks(prompt: Prompt, tokens: Tokens, found_blocks: int, kept_blocks: int) -> CachedTokens:
    block_tokens = prompt.block_tokens(tokens)
    return CachedTokens(sum(block_tokens[:found_blocks]), sum(block_tokens[:kept_blocks]))


def _count_start(text: str, characters: int) -> int:
    """Return the tokens of a text's first characters.

    Only the shorter side is tokenized, so a long prompt that ends with the time is not tokenized again.
    """
    if characters < len(text) / 2:
        return count_text(text[:characters])
    return count_text(text) - count_text(text[characters:])
