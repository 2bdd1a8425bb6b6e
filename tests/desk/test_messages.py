"""What the desk does with a browser's message that is malformed, or that carries a file."""

import base64
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.desk import dispatch
from bethemodel.desk.resources import ASSETS
from bethemodel.room.resources import ASSETS as ROOM_ASSETS
from tests.support import HELLO, act, post

RECORDING = (Path(__file__).parents[1] / "recording" / "version-1.jsonl").read_text(encoding="utf-8")


@pytest.fixture
def turn(desk, background):
    background(post, desk, {"model": "m", "messages": HELLO}, timeout=120)
    return desk.next_turn(20)


@pytest.mark.parametrize(
    ("action", "details", "named"),
    [
        ("nothing", {}, "'nothing'"),
        ("fragment", {"view": 5}, "'fragment'"),
        ("fragment", {"view": {"view": "bill.nothing"}}, "'bill.nothing'"),
        ("fragment", {"view": {"view": "section", "turn": 1, "name": "other"}}, "name must be"),
        ("fragment", {"view": {"view": "item", "turn": 1, "index": 9}}, "no item 9"),
        ("fragment", {"view": {"view": "text", "turn": 1, "source": "tool"}}, "no item 0"),
        ("fragment", {"view": {"view": "history", "start": -1}}, "start must be 0 or more"),
        ("pane", {"turn": "first"}, "turn must be a whole number"),
        ("send", {"turn": 1}, "draft is missing"),
        ("send", {"turn": 1, "draft": {"calls": [{"values": 5}]}}, "draft.calls[0].values"),
        ("compose", {"turn": 1, "draft": {}, "change": "remove", "card": 3}, "no call 4"),
        ("bill.prices", {"turn": 1, "fields": {}}, "fields.card is missing"),
        ("rewind.compare", {"fields": {"rewind": "x"}}, "fields.rewind"),
        ("rewind.rewind", {"turn": 1, "fields": {"index": "0"}}, "neither new text nor"),
    ],
)
def test_a_malformed_message_is_told_what_is_wrong(desk, turn, action, details, named):
    assert named in act(desk, action, **details)["error"]
    assert desk.pending == (turn,)


@pytest.mark.parametrize("name", [*dispatch.ACTIONS, *(f"fragment {name}" for name in dispatch.FRAGMENTS)])
def test_no_message_is_a_fault_of_ours(desk, turn, name):
    odd = st.sampled_from([None, True, -1, 0, 1, 99, "", "x", [], [1], {}, {"x": 1}])
    keys = ["turn", "draft", "fields", "index", "start", "card", "change", "name", "source", "after", "checked"]

    @given(st.fixed_dictionaries({}, optional=dict.fromkeys(keys, odd)))
    def check(details):
        action, _, view = name.partition(" ")
        message = {"action": action, "view": {"view": view, **details}, **details}
        assert "fault of its own" not in dispatch.perform(desk.state, message).get("error", "")

    check()


def upload(desk, data):
    return act(desk, "recordings.open", fields={"file": {"name": "a.jsonl", "base64": base64.b64encode(data).decode()}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recording_opens_whole_however_an_editor_saved_it(desk, encoding):
    assert upload(desk, RECORDING.replace("\n", "\r\n").encode(encoding)) == {"result": {"select": 1}}
    assert (len(desk.history), desk.inbox.notice) == (len(RECORDING.splitlines()) - 1, "")


def test_a_byte_that_is_not_text_is_reported_with_its_file_and_line(desk):
    lines = RECORDING.encode().splitlines()
    upload(desk, b"\n".join([*lines[:2], b"\xff" + lines[2]]))
    assert "a.jsonl, line 3" in desk.inbox.notice
    assert len(desk.history) == 1


def test_the_desk_does_not_carry_the_rooms_styles():
    assert "btm-projector" in ROOM_ASSETS.inline_css()
    assert "btm-projector" not in ASSETS.inline_css()
