"""Finding the few earlier requests that matter to a new one, so that its cost does not grow with all the others."""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.cache_matching import MAX_CANDIDATES


@dataclass(eq=False)
class Arrival:
    """A prompt, and its place in the order in which requests reached the cache."""

    prompt: Prompt
    index: int
    evicted_at: int | None = None  # the index of the first request to arrive after this one had failed


class PrefixIndex:
    """The requests that share one cache, by the hashes of their prefixes. Any thread may search it."""

    def __init__(self) -> None:
        self.arrivals: list[Arrival] = []  # appending is quick, since they are hashed when a search needs them
        self._indexed_count = 0
        self._starting_with: defaultdict[int, list[Arrival]] = defaultdict(list)
        self._marked_at: defaultdict[int, list[Arrival]] = defaultdict(list)
        self._breaking_at: defaultdict[int, list[Arrival]] = defaultdict(list)
        self._lock = threading.Lock()

    def relevant_to(self, new: Arrival) -> list[Prompt]:
        """Return, oldest first, enough of the earlier prompts that every rule gives what it would give with them all.

        Those are the latest that share the most with `new`, and for each of its prefixes that has been kept, the
        latest to keep it and the latest to keep it with the same settings.
        """
        with self._lock:
            self._index_up_to(new)
            most_similar: list[Arrival] = []
            keepers: list[Arrival] = []
            for length in range(new.prompt.block_count, 0, -1):
                prefix = new.prompt.prefix_hashes[length - 1]
                if not most_similar and prefix in self._starting_with:
                    most_similar = latest_before(new, self._starting_with[prefix], MAX_CANDIDATES)
                for kept_at in (self._marked_at, self._breaking_at):
                    if prefix in kept_at:
                        keepers += latest_before(new, kept_at[prefix], 1)
                        keepers += latest_before(new, kept_at.get(new.prompt.key_at(length), ()), 1)
        relevant = {*keepers, *(most_similar or latest_before(new, self.arrivals, MAX_CANDIDATES))}
        return [arrival.prompt for arrival in sorted(relevant, key=lambda arrival: arrival.index)]

    def _index_up_to(self, new: Arrival) -> None:
        while self._indexed_count < len(self.arrivals) and self.arrivals[self._indexed_count].index < new.index:
            arrival = self.arrivals[self._indexed_count]
            self._indexed_count += 1
            prompt = arrival.prompt
            prefixes = prompt.prefix_hashes
            for prefix in prefixes:
                self._starting_with[prefix].append(arrival)
            for kept_at, lengths in ((self._marked_at, prompt.marks), (self._breaking_at, prompt.breakpoints)):
                for length in lengths:
                    kept_at[prefixes[length - 1]].append(arrival)
                    kept_at[prompt.key_at(length)].append(arrival)


def latest_before(new: Arrival, arrivals: Sequence[Arrival], count: int) -> list[Arrival]:
    """Return the latest `count` of `arrivals` that were in the cache when `new` came."""
    end = bisect_left(arrivals, new.index, key=lambda arrival: arrival.index)
    earlier = (arrivals[position] for position in reversed(range(end)))
    present = (arrival for arrival in earlier if arrival.evicted_at is None or arrival.evicted_at > new.index)
    return list(islice(present, count))
