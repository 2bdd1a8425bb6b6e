"""A simulated prompt cache. A request is cheap as far as it starts exactly as an earlier one did.

Nothing expires, because a person at the desk would outlast any real cache.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bethemodel.core.billing import CacheRules, CacheUse
from bethemodel.core.request import Request, Tokens
from bethemodel.core.turn import InternalTurn
from bethemodel.i18n import _, ngettext
from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.cache_matching import PrefixMatch, match_prefix
from bethemodel.tokens.count import count_request, count_text


def simulate(sent: Iterable[InternalTurn | Request], rules: CacheRules | None = None) -> list[CacheUse]:
    """Return what a cache that starts empty would do with each, in order. A failed turn leaves nothing in it."""
    cache = PromptCache()
    return [cache.add(source, rules or CacheRules()).look_up() for source in sent]


class PromptCache:
    """The requests that have arrived, in order.

    Call `add` from one thread. That fixes the result, so the entry's `look_up` may run later, in any thread.
    """

    def __init__(self) -> None:
        self._entries: list[CacheEntry] = []
        self._unfinished: list[tuple[CacheEntry, InternalTurn]] = []  # these may yet fail

    def add(self, source: InternalTurn | Request, rules: CacheRules) -> "CacheEntry":
        """Give a request the next place. This is quick, since nothing is compared yet."""
        self._evict_failed_turns()
        entry = CacheEntry(source, rules, self._entries)
        self._entries.append(entry)
        if isinstance(source, InternalTurn):
            self._unfinished.append((entry, source))
        return entry

    def _evict_failed_turns(self) -> None:
        """Hide the turns that have failed from the requests that arrive from now on."""
        still_unfinished = []
        for entry, turn in self._unfinished:
            state = turn.state  # read once, since another thread may change it
            if state == "failed":
                entry.evicted_at = len(self._entries)
            elif state != "answered":
                still_unfinished.append((entry, turn))
        self._unfinished = still_unfinished


class CacheEntry:
    """A request's place in a cache."""

    def __init__(self, source: InternalTurn | Request, rules: CacheRules, all_entries: Sequence["CacheEntry"]) -> None:
        self.prompt = Prompt(source.request if isinstance(source, InternalTurn) else source)
        self.evicted_at: int | None = None  # the index of the first request to arrive after this one had failed
        self._source = source
        self._rules = rules
        self._all_entries = all_entries
        self._index = len(all_entries)

    def look_up(self) -> CacheUse:
        """Return how many of the request's tokens are read from the cache, written to it, and neither."""
        request = self.prompt.request
        tokens = self._source.tokens if isinstance(self._source, InternalTurn) else count_request(request)
        if request.wire == "mcp":
            return CacheUse(0, 0, tokens.total, note=_("A task that came by MCP has no prompt cache."))

        earlier = self._earlier_prompts()
        same_cache = [it for it in earlier if it.request.model == request.model and it.request.wire == request.wire]
        match = match_prefix(self.prompt, same_cache)
        needs_marks = request.wire == "messages"
        if needs_marks:
            prefix = _marked_prefix(self.prompt, tokens, same_cache, self._rules)
        else:
            prefix = _automatic_prefix(self.prompt, tokens, match, self._rules)
        read = prefix.found if prefix.found >= self._rules.minimum else 0
        kept = prefix.kept if prefix.kept >= self._rules.minimum else 0

        note = ""
        if needs_marks and not self.prompt.marks:
            note = _("Messages caches only up to a cache_control mark, and this request has none.")
        elif not kept:
            note = ngettext(
                "A prefix of under {count:,} token is not cached.",
                "A prefix of under {count:,} tokens is not cached.",
                self._rules.minimum,
            ).format(count=self._rules.minimum)
        elif earlier and not same_cache:
            note = _("Each model and wire has a cache of its own, and this one was empty.")
        return CacheUse(read, kept - read, tokens.total - kept, match.cache_break, note)

    def _earlier_prompts(self) -> list[Prompt]:
        """Return the prompts that were in the cache when this one arrived, oldest first."""
        earlier = self._all_entries[: self._index]
        return [entry.prompt for entry in earlier if entry.evicted_at is None or entry.evicted_at > self._index]


@dataclass(frozen=True)
class _CachedTokens:
    """How many of a request's first tokens the cache holds, before the request and after it."""

    found: int
    kept: int


def _automatic_prefix(prompt: Prompt, tokens: Tokens, match: PrefixMatch, rules: CacheRules) -> _CachedTokens:
    """Apply OpenAI's rule: everything is kept, and a match may end in the middle of a block."""
    block_tokens = prompt.block_tokens(tokens)
    found = sum(block_tokens[: match.blocks])
    if match.characters:
        shared_tokens = _count_start(prompt.block(match.blocks).text, match.characters)
        found += max(0, min(shared_tokens, block_tokens[match.blocks]))
    return _CachedTokens(_round_down(found, rules.step), _round_down(sum(block_tokens), rules.step))


def _marked_prefix(prompt: Prompt, tokens: Tokens, earlier: list[Prompt], rules: CacheRules) -> _CachedTokens:
    """Apply Anthropic's rule: a prefix is kept only up to a mark, and found only from a mark a little after it."""
    cached_hashes = {other.prefix_hashes[length - 1] for other in earlier for length in other.marks}
    found_blocks = 0
    for mark in prompt.marks:
        for length in range(max(1, mark - rules.lookback), mark + 1):
            if prompt.prefix_hashes[length - 1] in cached_hashes:
                found_blocks = max(found_blocks, length)
    kept_blocks = max(prompt.marks, default=0)
    block_tokens = prompt.block_tokens(tokens)
    return _CachedTokens(sum(block_tokens[:found_blocks]), sum(block_tokens[:kept_blocks]))


def _count_start(text: str, characters: int) -> int:
    """Return the tokens of a text's first characters.

    Only the shorter side is tokenized, so a long prompt that ends with the time is not tokenized again.
    """
    if characters < len(text) / 2:
        return count_text(text[:characters])
    return count_text(text) - count_text(text[characters:])


def _round_down(tokens: int, step: int) -> int:
    return tokens - tokens % step
