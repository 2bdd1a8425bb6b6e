import random

import pytest

from bethemodel import ToolCall
from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import internal
from bethemodel.wire import agents, chat
from tests.support import new_turn, post, sample, until


@pytest.fixture
def send():
    inbox = Inbox()

    def send(*messages, **headers):
        roles = ("user", "assistant")
        listed = [m if isinstance(m, dict) else {"role": roles[i % 2], "content": m} for i, m in enumerate(messages)]
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return inbox.admit(new_turn(agents.identify_client(chat.parse({"model": "m", "messages": listed}), headers)))

    return send


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_chats_that_start_alike_are_told_apart(send, seed):
    chats, last = [["hello"] for _ in range(4)], {}
    for step, index in enumerate(random.Random(seed).choices(range(4), k=30)):
        turn = send(*chats[index])
        assert turn.previous is last.get(index)
        turn.public.reply(f"answer {step}")
        chats[index] += [f"answer {step}", "and?"]
        last[index] = turn
    assert len({turn.conversation for turn in last.values()}) == len(last)


def test_an_edited_or_trimmed_past_still_continues(send):
    first = send("My pier is North.")
    first.public.reply("Noted.")
    second = send("My pier is North.", "I never said that.", "Sure?")
    second.public.reply(calls=[call := ToolCall("look")])
    called = {"role": "assistant", "tool_calls": [{"id": call.id, "function": {"name": "look", "arguments": "{ }"}}]}
    third = send("A summary.", called, {"role": "tool", "tool_call_id": call.id, "content": "A gull."})
    assert (second.previous, third.previous, third.conversation) == (first, second, 1)


def test_a_request_sent_again_after_an_error_continues(send):
    first = send("hello")
    first.public.fail(429)
    assert send("hello").previous is first


def test_ids_decide_where_there_are_any(send):
    one = send("hello", x_session_id="1")
    one.public.reply("Hi")
    assert send("hello", "Hi", "More", x_session_id="2").conversation == 2
    assert send("Nothing in common", x_session_id="1").previous is one


@pytest.mark.parametrize(
    ("summary", "wrapping"),
    [
        ("They said hello, and the model greeted them.", "Earlier: {} Go on."),
        ("ok", "This is a summary.\n\n{}"),
        ("ok", "<summary>{}</summary>"),
    ],
)
def test_a_summary_carries_a_conversation_on(send, summary, wrapping):
    send("hello").public.reply("Hi")
    compaction = send("hello", "Hi", "Sum up.", x_interaction_type="conversation-compaction")
    compaction.public.reply(summary)
    after = send(wrapping.format(summary))
    assert (after.previous, after.conversation) == (compaction, 1)


@pytest.mark.parametrize("stranger", ["Name a good book.", "Is it ok to swim?", "Status: ok", "ok"])
def test_a_short_summary_captures_no_stranger(send, stranger):
    send("hello", "Hi", "Sum up.", x_interaction_type="conversation-compaction").public.reply("ok")
    assert send(stranger).conversation == 2


def test_a_short_summary_takes_no_turn_from_another_conversation(send):
    other = send("Note this.")
    other.public.reply("ok")
    send("hello", "Hi", "Sum up.", x_interaction_type="conversation-compaction").public.reply("ok")
    assert send("Note this.", "ok", "And this.").previous is other


@pytest.mark.parametrize(
    ("file", "name", "agent", "purpose"),
    [
        ("copilot-chat", "first", "Copilot CLI", "turn"),
        ("codex-responses", "followup", "Codex", "turn"),
        ("claude-code-anthropic", "followup", "Claude Code", "turn"),
        ("opencode-chat", "first", "opencode", "turn"),
        ("side-copilot", "compaction", "Copilot CLI", "compaction"),
        ("side-codex", "compaction", "Codex", "compaction"),
        ("side-opencode", "compaction", "opencode", "compaction"),
        ("side-codex", "title", "Codex", "title"),
        ("side-claude-code", "title", "Claude Code", "title"),
        ("side-opencode", "title", "opencode", "title"),
    ],
)
def test_agents_and_their_side_requests_are_recognised(desk, background, file, name, agent, purpose):
    background(post, desk, *sample(file, name))
    request = desk.next_turn(20).request
    assert (request.agent, request.purpose) == (agent, purpose)


@pytest.mark.parametrize("file", ["copilot-chat", "copilot-responses", "codex-responses", "claude-code-anthropic"])
def test_an_agents_follow_up_joins_its_first_turn(desk, background, file):
    for count, name in enumerate(("first", "followup"), 1):
        background(post, desk, *sample(file, name))
        until(lambda count=count: len(desk.pending) == count)
    assert internal(desk.pending[1]).previous.public is desk.pending[0]


def test_what_is_resent_is_kept_once(send):
    first = send("".join(["a long ", "message"]))
    first.public.reply("Noted.")
    second = send("".join(["a long ", "message"]), "Noted.", "More")
    assert second.request.items[0] is first.request.items[0]
    assert second.request.body["messages"][0] is first.request.body["messages"][0]
    assert [message["content"] for message in second.public.body["messages"]] == ["a long message", "Noted.", "More"]


def test_the_same_request_under_a_new_id_is_not_a_retry(send):
    first = send("hello", x_session_id="1")
    first.hang_up()
    assert send("hello", x_session_id="2") is not first
    assert send("hello", x_session_id="1") is first
