import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.core.inbox import Inbox
from bethemodel.wire import chat
from tests.support import HELLO, new_turn

DOCUMENTED = "body drop fail number overflow refuse reply request say state text tokens".split()  # noqa: SIM905


@pytest.fixture
def turn():
    return Inbox().admit(new_turn(chat.parse({"model": "m", "messages": HELLO}))).public


def test_a_turn_shows_only_what_is_documented(turn):
    assert [name for name in dir(turn) if not name.startswith("_")] == DOCUMENTED


@pytest.mark.parametrize("name", ["number", "state", "request", "body", "tokens"])
def test_a_turns_fields_cannot_be_overwritten(turn, name):
    with pytest.raises(AttributeError):
        setattr(turn, name, None)


def bodies_seen(*schemas):
    """Send a conversation with one of these schemas in each turn, and return each body and its turn."""
    inbox = Inbox()
    messages = list(HELLO)
    seen = []
    for schema in schemas:
        tool = {"type": "function", "function": {"name": "look", "parameters": schema}}
        body = json.dumps({"model": "m", "messages": messages, "tools": [tool]})
        turn = inbox.admit(new_turn(chat.parse(json.loads(body))))
        turn.public.reply("Yes.")
        messages += [{"role": "assistant", "content": "Yes."}, *HELLO]
        seen.append((body, turn))
    return seen


# Values that Python calls equal, though their JSON differs.
LOOKALIKES = st.recursive(
    st.sampled_from([1, True, 1.0, 0, False, 0.0, -0.0]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)


@given(LOOKALIKES, LOOKALIKES)
def test_a_body_is_what_was_sent_whatever_came_before(first, second):
    [(_, earlier), (body, turn)] = bodies_seen({"default": first}, {"default": second})
    assert turn.previous is earlier
    assert json.dumps(turn.public.body) == body


@pytest.mark.parametrize(("first", "second"), [({"a": 1}, {"a": True}), ({"a": 1, "b": 2}, {"b": 2, "a": 1})])
def test_an_equal_schema_that_is_written_differently_is_not_replaced_by_the_old_one(first, second):
    [_, (body, turn)] = bodies_seen(first, second)
    assert json.dumps(turn.public.body) == body
    assert json.dumps(turn.request.tools[0].schema) == json.dumps(second)
