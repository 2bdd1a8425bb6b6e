import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bethemodel import recording
from bethemodel.cli.tokens import tokens
from tests.recording import tides

REQUEST = json.dumps({"model": "m", "messages": [{"role": "user", "content": "café 潮"}]}, indent=1, ensure_ascii=False)


def run(data, *options):
    return CliRunner().invoke(tokens, ["-", *options], input=data, catch_exceptions=False)


def count(data, *options):
    return json.loads(run(data, "--json", *options).stdout)


def test_text():
    assert count("hello world") == {
        "version": 1, "vocabulary": "o200k_base", "kind": "text", "total": 2, "characters": 11, "notes": [],
    }  # fmt: skip
    assert "Tokens: 2" in run("hello world").stdout
    assert count('{"name": "a package"}')["kind"] == count(REQUEST, "--text")["kind"] == "text"


@pytest.mark.parametrize("agent", tides.AGENTS)
def test_a_request_counts_as_it_did_on_the_desk(desk, agent):
    turn = tides.played(desk, agent)[0]
    found = count(json.dumps(turn.body))
    assert (found["wire"], found["parts"], found["total"]) == (agent.__name__, turn.tokens.by_part(), turn.usage.input)
    assert "Tool definitions" in run(json.dumps(turn.body)).stdout


def test_a_recording_counts_by_turn():
    path = Path(tides.__file__).with_name("version-1.jsonl")
    assert [row["total"] for row in count(path.read_bytes())["turns"]] == [t.tokens.total for t in recording.load(path)]
    assert "line 13" in count(path.read_bytes()[:-9])["notes"][0]
    assert run(path.read_bytes()).stdout.splitlines()[-1].startswith("All")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("text", [REQUEST, "café\nau lait\n"])
def test_windows_gives_the_same_count(text, encoding):
    assert count(text.replace("\n", "\r\n").encode(encoding)) == count(text)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("café au lait".encode("cp1252"), "line 1: byte 0xE9"),
        (REQUEST + "\nPS C:>", "Extra data at line 10"),
        (REQUEST.replace('"', "'"), "not valid JSON"),
        ("// mine\n" + REQUEST, "it has a comment"),
        (f"```json\n{REQUEST}\n```", "it has a code fence"),
        (REQUEST.replace("messages", "Message"), "'Message' where a request has 'messages'"),
        (REQUEST.replace('"role"', '"rol"'), "'messages[0].role' is required"),
        (f'{{"body": {REQUEST}}}', "inside it"),
        (json.dumps(REQUEST), "inside it"),
        ('[{"role": "user", "content": "a"}]', "a list of messages"),
        (REQUEST.replace('"model"', '"input": "a", "model"'), "--wire"),
    ],
)
def test_nearly_a_request_is_not_counted_as_prose(data, said):
    result = run(data)
    assert (result.exit_code, result.stdout) == (1, "") and said in result.stderr


@given(st.integers(0, len(REQUEST) - 1), st.sampled_from(["", ",", "x", '"', "\\"]))
def test_no_slip_makes_a_request_pass_silently_as_text(index, slip):
    result = run(REQUEST[:index] + slip + REQUEST[index + 1 :])
    assert result.stderr or result.stdout.startswith("A request")


def test_what_is_left_out_is_said():
    assert "not counted" in run('{"input": "a", "previous_response_id": "resp_1"}').stderr
    assert "counted as plain text" in run(f"curl -d '{REQUEST}'").stderr
    assert "'input' is required" in run(REQUEST, "--wire", "responses").stderr
