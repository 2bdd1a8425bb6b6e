"""The default card's cache follows each provider's documented rules, and the bill says which."""

from dataclasses import replace
from pathlib import Path

import openai
import pytest

from bethemodel import recording, see
from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import internal
from bethemodel.see.views.bill import render_bill
from bethemodel.tokens.cache import simulate
from bethemodel.tokens.charges import reported_charges
from bethemodel.tokens.count import count_request
from bethemodel.tokens.prices import EXAMPLE_PRICES, OLDER_PRICES
from bethemodel.wire import chat, messages, responses
from tests.tokens.test_cache import LONG, MARK, blocks, said
from tests.wire import sdks

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
EXPLICIT = {"prompt_cache_options": {"mode": "explicit"}}
SYSTEM = {"role": "system", "content": LONG}


def talk(*turns, **fields):
    return chat.parse({"model": "m", "messages": list(turns), **fields})


def part(text, marked=False):
    return {"type": "text", "text": text, **(BREAKPOINT if marked else {})}


def user(*parts):
    return {"role": "user", "content": [part(it) if isinstance(it, str) else it for it in parts]}


def reads(*requests):
    return [use.read for use in simulate(requests)]


@pytest.fixture
def client(desk):
    with standing_in(desk, lambda turn: turn.reply("Yes.")), sdks.openai_client(desk) as client:
        yield client


@pytest.mark.parametrize(("prices", "read", "surcharge"), [(EXAMPLE_PRICES, 0, 1.25), (OLDER_PRICES, 1536, 1)])
def test_no_card_both_charges_for_writes_and_reads_from_inside_a_message(desk, client, prices, read, surcharge):
    desk.prices = prices
    for time in ("09:00:00", "09:00:47"):
        system = {"role": "system", "content": f"{LONG}It is {time}."}
        usage = client.chat.completions.create(model="m", messages=[system, user("Hello.")]).usage
    assert (usage.prompt_tokens_details.cached_tokens, prices.cache_write / prices.input) == (read, surcharge)


def test_shared_instructions_are_read_only_if_they_were_written_by_themselves():
    assert [(use.read, bool(use.note)) for use in simulate([said("a"), said("b")])] == [(0, False), (0, True)]
    instructions = count_request(said()).instructions
    assert reads(said(), said("a", *"bc" * 30)) == [0, instructions]
    marked = {"role": "system", "content": [part(LONG, marked=True)]}
    assert reads(talk(marked, user("a")), talk(marked, user("b"))) == [0, instructions]


def test_a_message_that_grows_hides_its_old_end_unless_that_is_marked():
    first = talk(SYSTEM, user("a"))
    assert reads(first, talk(SYSTEM, user("a", "b")))[1] == 0
    assert reads(first, talk(SYSTEM, user(part("a", marked=True), "b")))[1] == simulate([first])[0].written


def test_what_follows_the_last_user_message_is_not_written():
    late_instructions = talk(SYSTEM, user("a"), {"role": "developer", "content": "It is noon."})
    for request in (said("a", "The start of a reply"), late_instructions):
        assert simulate([request])[0].written == simulate([said("a")])[0].written


@pytest.mark.parametrize(("exchanges", "found"), [(20, True), (21, False)])
def test_openai_looks_back_over_twenty_earlier_endings(exchanges, found):
    assert bool(reads(said("a"), said("a", *"bc" * exchanges))[1]) is found


def test_a_run_of_results_has_one_ending():
    results = [{"role": "tool", "tool_call_id": str(number), "content": "Empty."} for number in range(30)]
    first, all_results = talk(SYSTEM, user("a")), talk(SYSTEM, user("a"), *results)
    assert reads(first, all_results)[1] > 0
    assert reads(talk(SYSTEM, user("a"), *results[:29]), all_results)[1] == 0


def test_explicit_mode_uses_only_marks():
    _, unmarked = simulate([said("a"), said("a", "b", "c", **EXPLICIT)])
    assert (unmarked.read, unmarked.written) == (0, 0) and "prompt_cache_breakpoint" in unmarked.note
    first, second = simulate([talk(user(part(LONG, marked=True), question), **EXPLICIT) for question in "ab"])
    assert (second.read, second.written, second.uncached) == (first.written, 0, first.uncached) and second.read


@pytest.mark.parametrize(("options", "written"), [({}, 3), (EXPLICIT, 4)])
def test_only_the_latest_marks_are_written(options, written):
    parts = [part(str(number), marked=True) for number in range(6)]
    first = talk(SYSTEM, user(*parts, "end"), **options)
    found = [reads(first, talk(SYSTEM, user(*parts[:count], "other")))[1] > 0 for count in range(1, 7)]
    assert found == [False] * (6 - written) + [True] * written


@pytest.mark.parametrize(("written_at", "found"), [(2, True), (3, False), (10, False), (11, True)])
def test_only_the_first_two_and_the_latest_fifty_marks_are_searched(written_at, found):
    parts = [part(str(number), marked=True) for number in range(60)]
    first = talk(SYSTEM, user(*parts[:written_at]), **EXPLICIT)
    read = reads(first, talk(SYSTEM, user(*parts), **EXPLICIT))[1]
    assert (read == simulate([first])[0].written) is found


def test_a_mark_on_a_result_or_a_file_counts_and_is_no_edit():
    def request(*content):
        return responses.parse({"model": "m", "instructions": LONG, "input": list(content), **EXPLICIT})

    paper = {"type": "input_file", "file_id": "file_1"}
    result = {"type": "function_call_output", "call_id": "1", "output": [{**part("x", True), "type": "input_text"}]}
    first, second = simulate([request(user(paper | BREAKPOINT)), request(user(paper), result)])
    assert second.written > first.written > 0 and second.cache_break is None


def test_a_mark_in_stored_history_is_still_searched(client):
    content = [{"type": "input_text", "text": LONG, **BREAKPOINT}]
    first = client.responses.create(model="m", input=[{"role": "user", "content": content}], **EXPLICIT)
    second = client.responses.create(model="m", input="And?", previous_response_id=first.id, **EXPLICIT)
    details = second.usage.input_tokens_details
    assert details.cached_tokens == first.usage.input_tokens_details.cache_write_tokens > 0
    assert details.cache_write_tokens == 0


def test_each_key_has_its_own_cache():
    _, other, same = simulate([said("a", prompt_cache_key=key) for key in "xyx"])
    assert other.read == 0 < same.read and "prompt_cache_key" in other.note


@pytest.mark.parametrize("options", [{"mode": "explict"}, {"mode": []}, "explicit"])
def test_wrong_options_are_refused(client, options):
    with pytest.raises(openai.BadRequestError, match="prompt_cache_options"):
        client.responses.create(model="m", input="a", prompt_cache_options=options)
    with pytest.raises(openai.BadRequestError, match="prompt_cache_options"):
        client.chat.completions.create(model="m", messages=[user("a")], prompt_cache_options=options)


@pytest.mark.parametrize(("rounds", "calls", "found"), [(1, 12, True), (9, 30, True), (10, 1, False)])
def test_on_messages_a_run_of_calls_is_one_position_and_so_is_a_run_of_results(rounds, calls, found):
    task = [{"role": "user", "content": LONG}]
    ids = [f"toolu_{number}" for number in range(calls)]
    batch = [
        {"role": "assistant", "content": [{"type": "tool_use", "id": i, "name": "f", "input": {}} for i in ids]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": i, "content": "Empty."} for i in ids]},
    ]
    bodies = [{"model": "m", "max_tokens": 9, "messages": sent, **MARK} for sent in (task, task + batch * rounds)]
    first, second = simulate(map(messages.parse, bodies))
    assert first.written > 0 and second.read == (first.written if found else 0)


def test_the_bill_names_the_rules_that_it_used():
    def named(requests, prices=None):
        view = see.bill(requests, prices)
        return [words for words in ("from GPT-5.6", "before GPT-5.6", "Anthropic") if words in view.html]

    assert named([said("a")]) == ["from GPT-5.6"]
    assert named([said("a")], OLDER_PRICES) == ["before GPT-5.6"]
    assert named([said("a"), blocks("a")], replace(EXAMPLE_PRICES, output=1)) == ["from GPT-5.6", "Anthropic"]


def test_a_turn_keeps_its_rule_under_a_new_card_and_in_a_recording(desk, client, tmp_path):
    def desk_bill(turns):
        turns = [internal(turn) for turn in turns]
        return render_bill(turns, reported_charges(turns, desk.prices), desk.prices, range(len(turns))).text

    client.chat.completions.create(model="m", messages=[SYSTEM])
    desk.prices = OLDER_PRICES
    recording.save(desk.history, tmp_path / "run.jsonl")
    for turns in (desk.history, recording.load(tmp_path / "run.jsonl")):
        assert "from GPT-5.6" in desk_bill(turns) and "before GPT-5.6" not in desk_bill(turns)

    desk.prices = EXAMPLE_PRICES
    released = desk_bill(list(recording.load(Path(__file__).parents[1] / "released/0.1.0/recording.jsonl"))[:4])
    assert "50 read, 1,087 written" in released and "before GPT-5.6" in released and "from GPT-5.6" not in released
