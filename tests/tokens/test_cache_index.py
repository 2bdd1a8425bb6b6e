"""The index of prefixes saves work, and changes no result."""

from hypothesis import given
from hypothesis import strategies as st

from bethemodel.core.billing import CacheRules
from bethemodel.core.inbox import Inbox
from bethemodel.tokens.cache import PromptCache
from bethemodel.tokens.cache_blocks import Prompt
from bethemodel.tokens.cache_index import Arrival, PrefixIndex
from bethemodel.tokens.cache_matching import match_prefix
from bethemodel.tokens.cache_rules import match_at_breakpoints, match_at_marks
from bethemodel.tokens.count import count_request
from tests.support import new_turn, python_calls
from tests.tokens.test_cache import blocks, marked, said

RULES = CacheRules(minimum=0, step=1)
WORDS = st.sampled_from(["tide", "tide table", "ferry"])
CHATS = st.lists(WORDS, min_size=1, max_size=4).map(lambda texts: said(*texts, system="Be brief."))
MARKED = st.lists(WORDS | WORDS.map(marked), min_size=1, max_size=4).map(lambda texts: blocks(*texts, system=["Hi"]))


@given(st.lists(CHATS, max_size=40) | st.lists(MARKED, max_size=40), st.sets(st.integers(0, 39)))
def test_the_relevant_prompts_give_what_all_of_them_would(requests, failed):
    index = PrefixIndex()
    for number, request in enumerate(requests):
        index.arrivals.append(Arrival(Prompt(request), number, number + 2 if number in failed else None))

    def results(prompt, earlier):
        tokens = count_request(prompt.request)
        by_rule = [rule(prompt, tokens, earlier, RULES) for rule in (match_at_breakpoints, match_at_marks)]
        return match_prefix(prompt, earlier), by_rule

    for new in reversed(index.arrivals):
        present = [old.prompt for old in index.arrivals[: new.index] if old.index not in failed - {new.index - 1}]
        assert results(new.prompt, index.relevant_to(new)) == results(new.prompt, present)


def test_a_request_costs_the_same_after_many_whose_clients_hung_up():
    inbox, cache = Inbox(), PromptCache()

    def arrive(count):
        for _ in range(count):
            turn = inbox.admit(new_turn(said(f"Question {len(inbox.turns())}", system="Be brief.")))
            cache.add(turn, RULES).look_up()
            turn.hang_up()

    arrive(20)
    before = python_calls(lambda: arrive(10))
    arrive(500)
    assert python_calls(lambda: arrive(10)) < 1.3 * before
