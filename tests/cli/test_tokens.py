import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from bethemodel import recording
from bethemodel.cli.tokens import tokens
from bethemodel.core.turn import internal
from bethemodel.tokens.count import count_request
from bethemodel.wire.registry import WIRES
from tests.recording import tides
from tests.support import sample

REQUEST = json.dumps({"model": "m", "messages": [{"role": "user", "content": "café 潮"}]}, indent=1, ensure_ascii=False)
JAPANESE = "今日の満潮は何時ですか。\n明日も教えてください。\n"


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
    assert (found["wire"], found["parts"], found["total"]) == (
        agent.__name__,
        turn.tokens.by_part(),
        internal(turn).usage.input,
    )
    assert "Tool definitions" in run(json.dumps(turn.body)).stdout


@pytest.mark.parametrize(
    ("file", "wire"),
    [
        ("claude-code-anthropic", "messages"),
        ("codex-responses", "responses"),
        ("copilot-chat", "chat"),
        ("copilot-responses", "responses"),
        ("opencode-chat", "chat"),
    ],
)
@pytest.mark.parametrize("name", ["first", "followup"])
def test_a_real_agents_request_needs_no_wire(file, wire, name):
    body, _path, _headers = sample(file, name)
    found = count(json.dumps(body))
    assert (found["wire"], found["total"]) == (wire, count_request(WIRES[wire].parse(body)).total)


def test_a_recording_counts_by_turn():
    path = Path(tides.__file__).with_name("version-1.jsonl")
    assert [row["total"] for row in count(path.read_bytes())["turns"]] == [t.tokens.total for t in recording.load(path)]
    assert "line 13" in count(path.read_bytes()[:-9])["notes"][0]
    assert run(path.read_bytes()).stdout.splitlines()[-1].startswith("All")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [REQUEST, "café\nau lait\n", JAPANESE])
def test_windows_gives_the_same_count(text, encoding):
    assert count(text.replace("\n", "\r\n").encode(encoding)) == count(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "shift_jis"])
def test_japanese_in_an_encoding_with_no_mark_asks_for_utf_8(encoding):
    result = run(JAPANESE.encode(encoding))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Save the file as plain text in UTF-8." in result.stderr


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("café au lait".encode("cp1252"), "line 1: this is not UTF-8"),
        (REQUEST + "\nPS C:>", "Extra data at line 10"),
        (REQUEST.replace('"', "'"), "not valid JSON"),
        (REQUEST.replace('"role"', '"rol"'), "'messages[0].role' is required"),
        (REQUEST.replace('"model"', '"input": "a", "model"'), "--wire"),
        (REQUEST.replace('"model"', '"system": "a", "response_format": null, "model"'), "--wire"),
    ],
)
def test_a_broken_or_ambiguous_request_is_refused(data, said):
    result = run(data)
    assert (result.exit_code, result.stdout) == (1, "") and said in result.stderr


@pytest.mark.parametrize(
    "data",
    [
        "// mine\n" + REQUEST,
        f"```json\n{REQUEST}\n```",
        REQUEST.replace("messages", "Message"),
        f'{{"body": {REQUEST}}}',
        json.dumps(REQUEST),
        '[{"role": "user", "content": "a"}]',
    ],
)
def test_nearly_a_request_is_counted_as_text_only_with_a_note(data):
    found = count(data)
    [note] = found["notes"]
    assert found["kind"] == "text" and "counted as plain text" in note
    assert note in run(data).stderr
    assert (count(data, "--text")["total"], count(data, "--text")["notes"]) == (found["total"], [])
    assert run(data, "--wire", "chat").exit_code == 1


def test_a_file_that_is_named_as_json_must_be_json(tmp_path):
    (tmp_path / "a.json").write_text("// mine\n" + REQUEST, encoding="utf-8")
    result = CliRunner().invoke(tokens, [str(tmp_path / "a.json")])
    assert (result.exit_code, result.stdout) == (1, "") and "a.json is not valid JSON" in result.stderr


@pytest.mark.parametrize("slip", ["", ",", "x", '"', "\\"])
def test_no_slip_makes_a_request_pass_silently_as_text(slip):
    outcomes = set()
    for index in range(len(REQUEST)):
        result = run(REQUEST[:index] + slip + REQUEST[index + 1 :], "--json")
        if result.exit_code:
            assert (result.exit_code, result.stdout) == (1, "")
            assert re.match(r"Error: \S+ is not (valid JSON: .* line \d+|a request on the chat wire)", result.stderr)
            outcomes.add("refused")
            continue
        found = json.loads(result.stdout)
        if found["kind"] == "text":
            assert re.match(r"Note: .* counted as plain text", result.stderr)
        outcomes.add(found["kind"])
    assert outcomes == {"refused", "text", "request"}


def test_what_is_left_out_is_said():
    assert "not counted" in run('{"input": "a", "previous_response_id": "resp_1"}').stderr
    assert "counted as plain text" in run(f"curl -d '{REQUEST}'").stderr
    assert "'input' is required" in run(REQUEST, "--wire", "responses").stderr
