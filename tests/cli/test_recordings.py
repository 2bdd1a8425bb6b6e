import sys

import pytest
from click.testing import CliRunner

from bethemodel import recording
from bethemodel.cli.recordings import export, replay
from bethemodel.lessons.stand_in import standing_in
from tests.support import HELLO, post

AGENT = """
import json, os, sys, urllib.request
body = json.dumps({"model": "m", "messages": [{"role": "user", "content": sys.argv[1]}]}).encode()
key = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
answer = urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, key))
assert b"Ahoy" in answer.read()
"""


@pytest.fixture
def path(desk, tmp_path):
    with standing_in(desk, lambda turn: turn.reply("Ahoy")):
        post(desk, {"model": "m", "messages": HELLO})
    recording.save(desk.history, tmp_path / "a.jsonl")
    return tmp_path / "a.jsonl"


@pytest.mark.parametrize(("word", "status", "said"), [("hello", 0, "matched"), ("bye", 1, "- hello\n+ bye")])
def test_replay_tests_a_command(path, word, status, said):
    result = CliRunner().invoke(replay, [str(path), "--", sys.executable, "-c", AGENT, word])
    assert result.exit_code == status and said in result.stderr


def test_a_pattern_that_is_not_valid_is_named(path):
    result = CliRunner().invoke(replay, [str(path), "--ignore", "(a"])
    assert result.exit_code == 2 and "'(a' is not a regular expression" in result.stderr


def test_export_writes_beside_the_recording_and_never_over_it(path):
    assert CliRunner().invoke(export, [str(path)]).exit_code == 0
    assert "Ahoy" in path.with_suffix(".html").read_text(encoding="utf-8")
    assert "would replace" in CliRunner().invoke(export, [str(path), "-o", str(path)]).stderr
    assert "could not be written" in CliRunner().invoke(export, [str(path), "-o", str(path.parent / "no" / "a")]).stderr
