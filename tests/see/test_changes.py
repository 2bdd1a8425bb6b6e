import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import see
from bethemodel.core.inbox import Inbox
from bethemodel.see.alignment import align, difference
from bethemodel.see.matching import item_changes, tool_changes
from bethemodel.wire import chat, messages, responses
from tests.see.turns import admit, ran, said, system, turn_of, user
from tests.support import function, sample

START = [system("Be brief."), user("Fix the test."), *ran("c1", "read", '{"path": "é.py", "n": 1}', "x = 1")]


def fates(turn, before):
    return [change.fate for change in item_changes(turn, before)]


def test_a_first_turn_is_all_new_and_the_next_is_compared_with_it():
    inbox = Inbox()
    first, second = turn_of(*START[:2], inbox=inbox), turn_of(*START, inbox=inbox)
    assert "all of it is new" in see.changes(first).text
    title, *rows = see.changes(second).text.splitlines()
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
    assert fates(again, turn_of(*START)) == ["resent"] * 4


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
    assert set(fates(second, first)) == {"resent", "new"}
    assert {change.fate for change in tool_changes(second, first)} == {"resent"}


def test_edits_show_the_words_that_changed():
    before = turn_of(system("It is 10:00. Be brief."), user("I am in Oslo."), said("Hi."), *ran("c", "ls", "{}", "a b"))
    after = turn_of(system("It is 10:05. Be brief."), user("I am in Lima."), said("Hi."), *ran("c", "ls", "{}", "gone"))
    assert fates(after, before) == ["edited", "edited", "resent", "resent", "edited"]
    text = see.changes(after, before).text
    assert "It is 10:[-00-]{+05+}. Be brief." in text
    assert "I am in [-Oslo-]{+Lima+}." in text


def test_truncation_is_dropped_even_if_the_user_asks_for_a_summary():
    before = turn_of(*START)
    before.reply("Done.")
    after = turn_of(START[0], said("Done."), user("Give me a summary of the news."))
    assert fates(after, before) == ["resent", "dropped", "dropped", "dropped", "new", "new"]


@pytest.mark.parametrize("purpose", ["turn", "compaction"])
def test_a_summary_replaces_the_history(purpose):
    asking = turn_of(*START, user("Summarise this."), purpose=purpose)
    asking.reply("<analysis>Hm.</analysis><summary>x is 1.</summary>")
    assert fates(turn_of(START[0], user("So far: x is 1.")), asking) == ["resent", *["replaced"] * 4, "summary"]


def test_tools_are_compared_by_name():
    before = turn_of(*START, tools=[function("a"), function("b", description="Old words"), function("c")])
    after = turn_of(*START, tools=[function("a"), function("b", description="New words"), function("d")])
    found = {change.entry.label: change.fate for change in tool_changes(after, before)}
    assert found == {"a": "resent", "b": "edited", "c": "dropped", "d": "new"}
    reordered = turn_of(*START, tools=before.body["tools"][::-1])
    assert "another order" in see.changes(reordered, before).text


@given(st.lists(st.integers(0, 400), max_size=30), st.lists(st.integers(0, 400), max_size=30), st.sampled_from([1, 20]))
def test_an_alignment_covers_both_sides_and_matches_only_equals(old, new, repeat):
    old, new = ([(value, n) for value in side for n in range(repeat)] for side in (old, new))
    stretches = align(old, new)
    assert [i for _, a, _ in stretches for i in a] == list(range(len(old)))
    assert [j for _, _, b in stretches for j in b] == list(range(len(new)))
    assert all([old[i] for i in a] == [new[j] for j in b] for same, a, b in stretches if same)


@given(st.text("ab \n日", max_size=16), st.text("ab \n日", max_size=16))
def test_a_short_difference_holds_both_texts(old, new):
    pieces = difference(old, new)
    assert "".join(text for kind, text in pieces if kind != "new") == old
    assert "".join(text for kind, text in pieces if kind != "old") == new


def test_one_word_is_found_in_a_megabyte_on_one_line():
    filler = "lorem ipsum " * 50_000
    pieces = difference(f"{filler}red {filler}", f"{filler}blue {filler}")
    assert [piece for piece in pieces if piece[0] != "same"] == [("old", "red"), ("new", "blue")]
