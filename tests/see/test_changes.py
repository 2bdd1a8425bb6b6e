from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import see
from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import internal
from bethemodel.see.alignment import align
from bethemodel.see.request_diff import item_changes, tool_changes
from bethemodel.see.text_diff import diff_text
from bethemodel.wire import chat, messages, responses
from tests.see.turns import admit, ran, said, system, turn_of, user
from tests.support import function, sample

START = [system("Be brief."), user("Fix the test."), *ran("c1", "read", '{"path": "é.py", "n": 1}', "x = 1")]


def statuses(turn, before):
    return [change.status for change in item_changes(internal(turn), internal(before))]


def test_a_first_turn_is_all_new_and_the_next_is_compared_with_it():
    inbox = Inbox()
    first, second = turn_of(*START[:2], inbox=inbox), turn_of(*START, inbox=inbox)
    assert "all of it is new" in see.changes(first).text
    title, *rows, _total = see.changes(second).text.splitlines()
    assert title.startswith("Turn 2 against turn 1")
    assert [row.partition(" (")[0] for row in rows] == [
        "resent: system",
        "resent: user",
        "new: call to read",
        "new: tool result",
    ]


def test_harmless_rewrites_are_resent():
    blocks = [{"type": "text", "text": "Be"}, {"type": "text", "text": "brief.", "cache_control": {}}]
    again = turn_of(system(blocks), START[1], *ran("c1", "read", '{"n":1,"path":"\\u00e9.py"}', "x = 1", content=""))
    assert statuses(again, turn_of(*START)) == ["resent"] * 4


@pytest.mark.parametrize(
    ("file", "wire"),
    [
        ("claude-code-anthropic", messages),
        ("codex-responses", responses),
        ("copilot-chat", chat),
        ("copilot-responses", responses),
        ("opencode-chat", chat),
    ],
)
def test_a_real_agents_next_turn_only_adds(file, wire):
    first, second = (admit(sample(file, name)[0], wire=wire) for name in ("first", "followup"))
    assert set(statuses(second, first)) == {"resent", "new"}
    assert {change.status for change in tool_changes(internal(second), internal(first))} == {"resent"}


def test_edits_show_the_words_that_changed():
    before = turn_of(system("It is 10:00. Be brief."), user("I am in Oslo."), said("Hi."), *ran("c", "ls", "{}", "a b"))
    after = turn_of(system("It is 10:05. Be brief."), user("I am in Lima."), said("Hi."), *ran("c", "ls", "{}", "gone"))
    assert statuses(after, before) == ["edited", "edited", "resent", "resent", "edited"]
    text = see.changes(after, before).text
    assert "It is 10:[-00-]{+05+}. Be brief." in text
    assert "I am in [-Oslo-]{+Lima+}." in text


def test_truncation_is_dropped_even_if_the_user_asks_for_a_summary():
    before = turn_of(*START)
    before.reply("Done.")
    after = turn_of(START[0], said("Done."), user("Give me a summary of the news."))
    assert statuses(after, before) == ["resent", "dropped", "dropped", "dropped", "new", "new"]


@pytest.mark.parametrize("purpose", ["turn", "compaction"])
def test_a_summary_replaces_the_history(purpose):
    asking = turn_of(*START, user("Summarise this."), purpose=purpose)
    asking.reply("<analysis>Hm.</analysis><summary>x is 1.</summary>")
    assert statuses(turn_of(START[0], user("So far: x is 1.")), asking) == ["resent", *["replaced"] * 4, "summary"]


def test_tools_are_compared_by_name():
    before = turn_of(*START, tools=[function("a"), function("b", description="Old words"), function("c")])
    after = turn_of(*START, tools=[function("a"), function("b", description="New words"), function("d")])
    found = {change.entry.label: change.status for change in tool_changes(internal(after), internal(before))}
    assert found == {"a": "resent", "b": "edited", "c": "dropped", "d": "new"}
    reordered = turn_of(*START, tools=before.body["tools"][::-1])
    assert "another order" in see.changes(reordered, before).text


@given(st.lists(st.integers(0, 400), max_size=30), st.lists(st.integers(0, 400), max_size=30), st.sampled_from([1, 20]))
def test_an_alignment_covers_both_sides_and_matches_only_equals(old, new, repeat):
    old, new = ([(value, n) for value in side for n in range(repeat)] for side in (old, new))
    spans = align(old, new)
    assert [index for span in spans for index in range(len(old))[span.old]] == list(range(len(old)))
    assert [index for span in spans for index in range(len(new))[span.new]] == list(range(len(new)))
    assert all(old[span.old] == new[span.new] for span in spans if span.equal)


def test_a_long_history_that_is_cut_at_the_start_and_grows_at_the_end_is_resent():
    history = [user(f"Message {number}") for number in range(5000)]
    before = turn_of(system("It is Monday."), *history[:-1])
    after = turn_of(system("It is Friday."), *history[1000:])
    assert Counter(statuses(after, before)) == {"edited": 1, "dropped": 1000, "resent": 3999, "new": 1}


def test_thousands_of_separate_edits_are_all_found():
    def history(result):
        return turn_of(*(message for number in range(2500) for message in ran(f"c{number}", "ls", "{}", result)))

    assert statuses(history("cleared"), history("a.py")) == ["resent", "edited"] * 2500


def test_a_history_that_repeats_itself_is_resent():
    history = [user("Go on."), said("Yes.")] * 2500
    before = turn_of(system("It is Monday."), *history)
    after = turn_of(system("It is Friday."), *history, user("Stop."))
    assert statuses(after, before) == ["edited", *["resent"] * 5000, "new"]


@given(st.text("ab \n日", max_size=16), st.text("ab \n日", max_size=16))
def test_a_short_difference_holds_both_texts(old, new):
    pieces = diff_text(old, new)
    assert "".join(text for kind, text in pieces if kind != "new") == old
    assert "".join(text for kind, text in pieces if kind != "old") == new


def test_one_word_is_found_in_a_megabyte_on_one_line():
    filler = "lorem ipsum " * 50_000
    pieces = diff_text(f"{filler}red {filler}", f"{filler}blue {filler}")
    assert [piece for piece in pieces if piece[0] != "same"] == [("old", "red"), ("new", "blue")]


def test_a_short_summary_is_not_found_inside_a_word():
    asking = turn_of(*START, user("Sum up."), purpose="compaction")
    asking.reply("ok")
    assert "summary" not in statuses(turn_of(START[0], user("Name a good book.")), asking)
