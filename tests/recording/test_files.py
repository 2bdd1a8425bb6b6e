import dataclasses
import errno
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import recording
from bethemodel.core.inbox import Inbox
from bethemodel.core.reply import DROPPED, Reply
from bethemodel.core.turn import internal
from bethemodel.lessons.stand_in import standing_in
from bethemodel.recording import changes, lines, page, shapes
from bethemodel.wire import chat
from tests.recording.tides import AGENTS, QUESTION, played
from tests.support import function, new_turn, post, token

VERSION_1 = Path(__file__).with_name("version-1.jsonl")  # never write this again: later releases must open it
DATA = VERSION_1.read_bytes().replace(b"\r\n", b"\n")  # as Git may check it out on Windows
JSON = st.recursive(
    st.sampled_from([None, True, 1, 1.0, 0, "", "a", "value"]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["a", "value", "array"]), inner),
    max_leaves=12,
)


def facts(turns):
    names = ("id", "number", "conversation", "request", "state", "arrived", "ended", "progress", "outcome", "usage")
    return [
        (
            [getattr(t, n) for n in names],
            internal(t).previous and internal(t).previous.id,
            internal(t).delivery.chunks,
            t.tokens,
        )
        for t in turns
    ]


def answered(*conversation):
    inbox = Inbox()
    for messages in conversation:
        inbox.admit(new_turn(chat.parse({"model": "human", "messages": messages}))).reply("OK")
    return inbox.history()


def test_every_wire_comes_back_as_it_was(desk, tmp_path):
    turns = played(desk, *AGENTS)
    recording.save(turns, tmp_path / "a.jsonl")
    assert facts(loaded := recording.load(tmp_path / "a.jsonl")) == facts(turns)
    assert loaded[1].cache == turns[1].cache is not None


def test_version_1_opens_whole():
    turns = recording.load(VERSION_1)
    assert [t.request.wire for t in turns] == ["chat"] * 2 + ["responses"] * 2 + ["messages"] * 2 + ["chat"] * 5 + [
        "mcp"
    ]
    for first, second in (turns[0:2], turns[2:4], turns[4:6]):
        assert (first.progress, internal(first).outcome.text, internal(second).outcome.text) == (
            ["Let me "],
            "Let me look.",
            "At 06:42 🌊",
        )
        assert internal(second).previous is first and QUESTION in second.text()
        assert second.request.items[-1].call_id == internal(first).outcome.calls[0].id
        assert second.usage.input > first.usage.input > 0 and "06:42" in "".join(internal(second).delivery.chunks)
    assert [item.stored for item in turns[3].request.items] == [False, True, True, True, False]
    limited, cut, refused, dropped, left, task = turns[6:]
    assert (
        internal(limited).outcome.status,
        internal(limited).outcome.retry_after,
        internal(limited).delivery.status,
    ) == (429, 1.5, 429)
    assert (internal(cut).outcome, internal(refused).outcome.stop) == (Reply("It is open", stop="length"), "refusal")
    assert refused.request.items[0].images[0].media_type == "image/png" and refused.request.max_tokens == 50
    assert (internal(dropped).outcome, dropped.progress, left.state, internal(task).outcome.text) == (
        DROPPED,
        ["Once"],
        "hung up",
        "Green.",
    )
    # Nothing in the file is passed over: writing the turns again gives all that it had.
    for old, new in zip(DATA.splitlines()[1:], lines.write(turns).splitlines()[1:], strict=True):
        assert json.loads(old).items() <= json.loads(new).items()


@pytest.mark.parametrize("kind", shapes.SHAPES)
def test_a_new_field_in_the_core_is_not_lost_unnoticed(kind):
    assert set(shapes.SHAPES[kind]) == {field.name for field in dataclasses.fields(kind)}


@given(JSON, JSON)
def test_a_change_gives_back_exactly_the_new_value(old, new):
    assert repr(changes.apply(old, json.loads(json.dumps(changes.between(old, new))))) == repr(new)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_text_survives(texts):
    turns = answered(*([{"role": "user", "content": text} for text in texts[: n + 1]] for n in range(len(texts))))
    assert facts(lines.read(lines.write(turns).encode("ascii"), "a")[0]) == facts(turns)


def test_size_follows_the_conversation_even_if_its_prompt_keeps_changing():
    def size(length):
        said = [{"role": "user", "content": f"{n} " + "word " * 200} for n in range(length)]
        return len(
            lines.write(answered(*([{"role": "system", "content": f"{n}"}, *said[: n + 1]] for n in range(length))))
        )

    assert size(80) < 2.1 * size(40)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "shift_jis"])
def test_an_editor_changes_nothing(encoding):
    turns, damage = lines.read((DATA.decode().replace("\n", "\r\n\r\n") + "\x1a").encode(encoding), "a")
    assert (facts(turns), damage) == (facts(recording.load(VERSION_1)), "")


@given(st.integers(len(b"".join(DATA.splitlines(True)[:2])), len(DATA) - 3), st.sampled_from(["utf-8", "utf-16-le"]))
def test_a_file_that_was_cut_keeps_its_whole_lines(length, encoding):
    data = DATA.decode().encode(encoding)[: length if encoding == "utf-8" else length * 2 + 1]
    turns, damage = lines.read(data, "a.jsonl")
    assert len(turns) - (DATA[:length].count(b"\n") - 1) in (0, 1)
    assert damage.startswith("a.jsonl, line ") and damage.endswith(f"Turns read: {len(turns)} of 12.")


@given(st.integers(1, 12), st.data(), JSON)
def test_a_wrong_value_anywhere_is_read_or_named(number, data, value):
    records = [json.loads(line) for line in DATA.splitlines()]
    node = records[number]
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], (dict, list)) and node[key] and data.draw(st.booleans())):
            break
        node = node[key]
    node[key] = value
    turns, damage = lines.read("\n".join(map(json.dumps, records)).encode(), "a")
    assert len(turns) >= 10 and (len(turns) == 12 or damage.startswith("a, line "))
    assert page.write(turns).count("<section") == len(turns)


def test_a_damaged_line_costs_only_the_turns_built_on_it(tmp_path):
    (tmp_path / "a").write_bytes(DATA.replace(b'{"turn":3,', b'{"turn":3;'))
    with pytest.warns(UserWarning, match="line 4: it is not valid JSON.*Turns read: 10 of 12"):
        assert [turn.number for turn in recording.load(tmp_path / "a")] == [1, 2, *range(5, 13)]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (DATA.replace(b'"version":1', b'"version":2', 1), "line 1: this is a version 2 recording.*Upgrade"),
        (DATA.partition(b"\n")[2], "line 1: this is not the header"),
        (b"\n<!doctype html>", "line 2: it is not valid JSON"),
        (b"", "is empty"),
    ],
    ids=["newer", "headless", "page", "empty"],
)
def test_what_cannot_be_opened_says_why(data, said):
    with pytest.raises(ValueError, match=said):
        lines.read(data, "a")


@pytest.mark.parametrize("write", [recording.save, recording.export])
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch, write, code):
    def refuse(handle):
        raise OSError(code, os.strerror(code))

    (path := tmp_path / "mine").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(OSError, match=f"mine could not be written: {os.strerror(code)}"):
        write(recording.load(VERSION_1), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize("write", [lines.write, page.write])
def test_no_credential_is_written(desk, write):
    server = {"type": "mcp", "server_label": "x", "server_url": "https://me:S3CRET@x.test/?k=S3CRET"}
    server |= {"authorization": "S3CRET-oauth", "headers": {"X-Pass": "S3CRET"}}
    text = f"Keep this. {desk.api_key} {desk.page_url} S3CRET-oauth sk-ant-{'S3CRET' * 5} btm2-{'S3CRET' * 8}"
    said = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": text}]}
    login = function("login", {"password": {"type": "string"}, "headers": {"description": "Keep that."}})
    with standing_in(desk, lambda turn: turn.reply(desk.api_key)):
        for stream in (False, True):
            post(desk, {"model": "m", "input": text, "tools": [server], "stream": stream}, "/v1/responses")
        post(desk, said | {"mcp_servers": [{"name": "x", "authorization_token": "S3CRET-2"}]}, "/v1/messages")
        post(desk, said | {"api_key": "S3CRET-3", "extra_headers": {"a": "S3CRET"}, "tools": [login]})
    written = write(desk.history)
    assert len(desk.history) == 4 and "Keep this." in written and "Keep that." in written
    assert not [secret for secret in ("S3CRET", desk.api_key, token(desk)) if secret in written]
    assert desk.history[0].body["tools"] == [server]


def test_the_page_shows_each_thing_once_and_as_text():
    hostile = '</style></title><script>alert(1)</script>"'
    parts = [
        {"type": "image_url", "image_url": {"url": url}}
        for url in ("https://x.test/a", f"data:image/png;base64,{hostile}")
    ]
    html = page.write(
        answered([{"role": hostile, "content": parts}, {"role": "user", "name": hostile, "content": hostile}])
    )
    assert "<script" not in html and "<img" not in html and "&lt;script&gt;" in html
    html = page.write(recording.load(VERSION_1)[:2])
    assert [html.count(text) for text in ("Let me look.", "At 06:42", "Be brief.\n")] == [1, 1, 1]
