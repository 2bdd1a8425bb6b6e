"""A simulated prompt cache. A request is cheap as far as it starts exactly as an earlier one did.

Nothing expires: a person at the desk would outlast any real cache.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from bethemodel.core.billing import CacheBreak, CacheRules, CacheUse
from bethemodel.core.request import Request, Tokens
from bethemodel.core.turn import InternalTurn
from bethemodel.tokens.cache_blocks import Block, block, marks, sizes, sources
from bethemodel.tokens.count import count_request, count_text

_AROUND = 40  # characters shown on each side of a break
_RIVALS = 16  # of the requests that share equally many blocks, how many are compared character by character


def simulate(sent: Iterable[InternalTurn | Request], rules: CacheRules | None = None) -> list[CacheUse]:
    """What a cache that starts empty would do with each of these, in order. A failed turn leaves nothing in it."""
    cache = PromptCache()
    return [cache.use(cache.add(source, rules or CacheRules())) for source in sent]


@dataclass(eq=False)
class CacheEntry:
    """A request's place in a cache. It costs eight bytes a block, and nothing until it is first compared."""

    source: InternalTurn | Request
    rules: CacheRules
    index: int
    forgotten: int | None = None  # the index of the first request to arrive after this one had failed
    _prefixes: Sequence[int] | None = None
    _marks: tuple[int, ...] | None = None

    @property
    def request(self) -> Request:
        return self.source.request if isinstance(self.source, InternalTurn) else self.source

    @property
    def prefixes(self) -> Sequence[int]:
        """A hash of the first block, of the first two, and so on."""
        if self._prefixes is None:
            keys = (block(source).key() for source in sources(self.request))
            self._prefixes = array("q", accumulate(keys, lambda before, key: hash((before, key))))
        return self._prefixes

    @property
    def marks(self) -> tuple[int, ...]:
        if self._marks is None:
            self._marks = marks(self.request)
        return self._marks

    def block(self, index: int) -> Block:
        return block(sources(self.request)[index])


class PromptCache:
    """Call `add` from one thread, in order of arrival. That fixes the result, so `use` may run later, in any thread."""

    def __init__(self) -> None:
        self._entries: list[CacheEntry] = []
        self._open: list[tuple[CacheEntry, InternalTurn]] = []  # these may yet fail

    def add(self, source: InternalTurn | Request, rules: CacheRules) -> CacheEntry:
        entry = CacheEntry(source, rules, len(self._entries))
        still_open = [(entry, source)] if isinstance(source, InternalTurn) else []
        for earlier, turn in self._open:
            if (state := turn.state) == "failed":
                earlier.forgotten = entry.index
            elif state != "answered":
                still_open.append((earlier, turn))
        self._open = still_open
        self._entries.append(entry)
        return entry

    def use(self, entry: CacheEntry) -> CacheUse:
        request, rules = entry.request, entry.rules
        tokens = entry.source.tokens if isinstance(entry.source, InternalTurn) else count_request(request)
        if request.wire == "mcp":
            return CacheUse(0, 0, tokens.total, remark="A task that came by MCP has no prompt cache.")
        earlier = [e for e in self._entries[: entry.index] if e.forgotten is None or e.forgotten > entry.index]
        peers = [e for e in earlier if e.request.model == request.model and e.request.wire == request.wire]
        shared, nearest = _nearest(entry, peers)
        broke, partly = _break(entry, shared, nearest)
        read, kept = (
            _marked(entry, tokens, peers) if request.wire == "messages" else _automatic(entry, tokens, shared, partly)
        )
        read, kept = (count if count >= rules.minimum else 0 for count in (read, kept))
        remark = ""
        if request.wire == "messages" and not entry.marks:
            remark = "Messages caches only up to a cache_control mark, and this request has none."
        elif not kept:
            remark = f"A prefix of under {rules.minimum:,} tokens is not cached."
        elif earlier and not peers:
            remark = "Each model and wire has a cache of its own, and this one was empty."
        return CacheUse(read, kept - read, tokens.total - kept, broke, remark)


def _automatic(entry: CacheEntry, tokens: Tokens, shared: int, partly: int) -> tuple[int, int]:
    """The tokens found in the cache, and those in it afterwards. OpenAI keeps everything, and matches mid-item."""
    counts, step = sizes(entry.request, tokens), entry.rules.step
    read = sum(counts[:shared])
    if partly:
        # Only the shorter side is counted, so a long prompt that ends with the time is not tokenised again.
        text = entry.block(shared).text
        head = count_text(text[:partly]) if partly < len(text) / 2 else count_text(text) - count_text(text[partly:])
        read += max(0, min(head, counts[shared]))
    return read // step * step, sum(counts) // step * step


def _marked(entry: CacheEntry, tokens: Tokens, peers: list[CacheEntry]) -> tuple[int, int]:
    """The same for Anthropic, which keeps a prefix only where it is marked, and finds it only from a mark near by."""
    counts = sizes(entry.request, tokens)
    kept = {peer.prefixes[length - 1] for peer in peers for length in peer.marks}
    searched = (length for mark in entry.marks for length in range(max(1, mark - entry.rules.lookback), mark + 1))
    found = max((length for length in searched if entry.prefixes[length - 1] in kept), default=0)
    return sum(counts[:found]), sum(counts[: max(entry.marks, default=0)])


def _nearest(entry: CacheEntry, peers: list[CacheEntry]) -> tuple[int, list[CacheEntry]]:
    """The most blocks that any earlier request shares with this one, and those that share them, latest first."""
    ours, most, nearest = entry.prefixes, 0, list[CacheEntry]()
    for peer in reversed(peers):
        theirs = peer.prefixes
        if most and (len(theirs) < most or theirs[most - 1] != ours[most - 1]):
            continue
        if (shared := _matching(ours, theirs)) > most:
            most, nearest = shared, []
        nearest.append(peer)
    return most, nearest[:_RIVALS]


def _matching(ours: Sequence[int], theirs: Sequence[int]) -> int:
    return bisect_left(range(min(len(ours), len(theirs))), True, key=lambda index: ours[index] != theirs[index])


def _break(entry: CacheEntry, shared: int, nearest: list[CacheEntry]) -> tuple[CacheBreak | None, int]:
    """Where the match ends, and how many characters of that block match. Adding to the end breaks nothing."""
    rivals = [peer.block(shared) for peer in nearest if len(peer.prefixes) > shared]
    if not rivals or shared == len(entry.prefixes):
        return None, 0
    new = entry.block(shared)
    same, old = max(((_same_start(old, new), old) for old in rivals), key=lambda pair: pair[0])
    if len(nearest[0].prefixes) == shared:
        return None, same
    if old.label != new.label:
        return CacheBreak(new.place, 0, "", _labelled(old), _labelled(new)), 0
    if old.text == new.text:
        ends = f"[images: {len(old.images)}]", f"[other images: {len(new.images)}]"
    else:
        ends = old.text[same : same + _AROUND], new.text[same : same + _AROUND]
    return CacheBreak(new.place, same, new.text[max(0, same - _AROUND) : same], *ends), same


def _same_start(old: Block, new: Block) -> int:
    if old.label != new.label:
        return 0
    return bisect_left(range(len(old.text)), True, key=lambda index: not new.text.startswith(old.text[: index + 1]))


def _labelled(shown: Block) -> str:
    return f"[{shown.label[:100]}] {shown.text[:_AROUND]}"
