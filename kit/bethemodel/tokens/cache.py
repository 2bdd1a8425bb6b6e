"""A simulated prompt cache. A request is cheap if it starts with a prefix that an earlier one left there.

Nothing expires, because a person at the desk would outlast any real cache.
"""

from collections.abc import Iterable, Sequence

from bethemodel.core.billing import EXAMPLE_PRICES, CacheRules, CacheUse
from bethemodel.core.request import Request, Tokens
from bethemodel.core.turn import InternalTurn
from bethemodel.i18n import _, ngettext
from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.cache_marks import is_explicit_only
from bethemodel.tokens.cache_matching import match_prefix
from bethemodel.tokens.cache_rules import match_anywhere, match_at_breakpoints, match_at_marks
from bethemodel.tokens.count import count_request


def simulate(sent: Iterable[InternalTurn | Request], rules: CacheRules = EXAMPLE_PRICES.cache) -> list[CacheUse]:
    """Return what a cache that starts empty would do with each, in order. A failed turn leaves nothing in it."""
    cache = PromptCache()
    return [cache.add(source, rules).look_up() for source in sent]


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

        rules = self._rules
        rule = rules.rule_for(request.wire)
        earlier = self._earlier_prompts()
        same_model = [it for it in earlier if it.request.model == request.model and it.request.wire == request.wire]
        same_cache = same_model
        if rule == "breakpoints":
            key = request.body.get("prompt_cache_key")
            same_cache = [it for it in same_model if it.request.body.get("prompt_cache_key") == key]
        match = match_prefix(self.prompt, same_cache)
        if rule == "breakpoints":
            prefix = match_at_breakpoints(self.prompt, tokens, same_cache, rules)
        elif rule == "anywhere":
            prefix = match_anywhere(self.prompt, tokens, match, rules)
        else:
            prefix = match_at_marks(self.prompt, tokens, same_cache, rules)
        read = prefix.found if prefix.found >= rules.minimum else 0
        kept = prefix.kept if prefix.kept >= rules.minimum else 0

        note = ""
        if not kept:
            note = self._why_nothing_is_kept()
        elif earlier and not same_model:
            note = _("Each model and wire has a cache of its own, and this one was empty.")
        elif same_model and not same_cache:
            note = _("Each prompt_cache_key has a cache of its own, and this one was empty.")
        elif rule == "breakpoints" and not read:
            shared = match_anywhere(self.prompt, tokens, match, rules).found
            if shared >= max(1, rules.minimum):
                note = _("Its start matches an earlier request, but not as far as a breakpoint that both share.")
        for_an_hour = max(0, self._tokens_kept_for_an_hour(tokens) - read)
        return CacheUse(read, kept - read, tokens.total - kept, match.cache_break, note, rule, for_an_hour)

    def _tokens_kept_for_an_hour(self, tokens: Tokens) -> int:
        """Return the size of the longest prefix that Messages is asked to keep for an hour."""
        if self.prompt.request.wire != "messages":
            return 0
        blocks = max(self.prompt.marks_with_ttl("1h"), default=0)
        size = sum(self.prompt.block_tokens(tokens)[:blocks])
        return size if size >= self._rules.minimum else 0

    def _why_nothing_is_kept(self) -> str:
        request = self.prompt.request
        if not self.prompt.marks:
            if request.wire == "messages":
                return _("Messages caches only up to a cache_control mark, and this request has none.")
            if self._rules.match == "breakpoints" and is_explicit_only(request):
                return _("Explicit mode caches only up to a prompt_cache_breakpoint, and this request has none.")
        return ngettext(
            "A prefix of under {count:,} token is not cached.",
            "A prefix of under {count:,} tokens is not cached.",
            self._rules.minimum,
        ).format(count=self._rules.minimum)

    def _earlier_prompts(self) -> list[Prompt]:
        """Return the prompts that were in the cache when this one arrived, oldest first."""
        earlier = self._all_entries[: self._index]
        return [entry.prompt for entry in earlier if entry.evicted_at is None or entry.evicted_at > self._index]
