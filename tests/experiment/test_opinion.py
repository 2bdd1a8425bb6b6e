"""A second opinion. A second desk plays the other model."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bethemodel import Desk, ToolCall
from bethemodel.experiment import NoOpinion, second_opinion
from bethemodel.experiment.endpoint import Endpoint
from tests.support import HELLO, act, function, post, until

LOOK = function("look", {"at": {"type": "string"}})


@pytest.fixture
def other():
    other = Desk(0)
    yield other
    other.stop()


@pytest.fixture
def turn(desk, background):
    background(post, desk, {"model": "m", "messages": HELLO, "tools": [LOOK], "stream": True, "temperature": 0})
    return desk.next_turn(20)


@pytest.fixture
def canned():
    """A server that gives one fixed answer and notes the headers that it was sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            server.seen.append(str(self.headers))
            self.send_response(server.status)
            self.send_header("location", "/elsewhere")
            self.end_headers()
            self.wfile.write(server.text.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def step(desk, turn, draft=None, **fields):
    return act(desk, "opinion.form", turn=turn.number, fields=fields, draft=draft)


def settled(desk, turn):
    return until(lambda: "Waiting for" not in str(answer := step(desk, turn, step="look")) and answer)


def test_the_same_request_goes_out_and_the_turn_stays_open(desk, other, turn, background):
    asked = background(second_opinion, desk, turn, other.base_url, "big", api_key=other.api_key)
    theirs = other.next_turn(20)
    assert theirs.body == {"model": "big", "messages": HELLO, "tools": [LOOK], "temperature": 0}
    theirs.reply("<b>Hi</b>", calls=[ToolCall("look", {"at": "sky"})])
    opinion = asked.result(20)
    assert (opinion.text, opinion.calls) == ("<b>Hi</b>", [ToolCall("look", '{"at": "sky"}')])
    turn.reply("Mine.")
    assert repr(opinion) == 'You:\nMine.\n\nbig:\n<b>Hi</b>\nlook({"at": "sky"})'
    assert "&lt;b&gt;Hi" in opinion._repr_html_()


def test_another_wire_is_translated_there_and_back(desk, other, background):
    tools = [{"type": "namespace", "name": "fs", "tools": [{"type": "function", "name": "read"}]}]
    background(post, desk, {"model": "m", "input": "hello", "tools": tools}, "/v1/responses")
    asked = background(second_opinion, desk, desk.next_turn(20), other.base_url, "big", api_key=other.api_key)
    theirs = other.next_turn(20)
    assert theirs.body["messages"] == HELLO
    theirs.reply(calls=[ToolCall(theirs.request.tools[0].name)])
    assert asked.result(20).calls[0].name == "fs.read"


def test_the_desk_does_not_wait_for_a_slow_model_and_its_reply_joins_the_draft(desk, other, turn):
    first = step(desk, turn, base_url=other.base_url, model="big", key=other.api_key)["result"]
    assert "Waiting for big" in first["html"]
    assert step(desk, turn, **first["again"])["result"] == {"again": first["again"]}
    other.next_turn(20).reply("Theirs.", calls=[ToolCall("look", {"at": "sky"}), ToolCall("look", "{broken")])
    assert "Theirs." in settled(desk, turn)["result"]["html"]
    draft = step(desk, turn, {"text": "Mine."}, step="take")["result"]["draft"]
    assert draft["text"] == "Mine.\n\nTheirs."
    assert "sky" in draft["cards"]
    assert "{broken" in draft["cards"]
    panel = act(desk, "fragment", view={"view": "opinion.panel", "turn": turn.number})["result"]
    assert other.base_url in panel
    assert other.api_key not in panel
    turn.reply("Mine.")
    taken = step(desk, turn, step="take")["result"]
    assert (taken["select"], taken["draft"]["text"]) == (desk.pending[0].number, "Theirs.")


@pytest.mark.parametrize("how", ["button", "desk"])
def test_stopping_hangs_up_on_the_model(desk, other, turn, how):
    step(desk, turn, base_url=other.base_url, model="big", key=other.api_key)
    theirs = other.next_turn(20)
    if how == "button":
        step(desk, turn, step="stop")
        assert "Stopped" in settled(desk, turn)["error"]
    else:
        desk.stop()
    until(lambda: theirs.state == "hung up")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_this_desk_is_refused(desk, turn, host):
    with pytest.raises(NoOpinion, match="this desk"):
        second_opinion(desk, turn, desk.base_url.replace("127.0.0.1", host), "m", api_key=desk.api_key)
    assert desk.pending == (turn,)


def test_only_a_typed_key_is_sent(desk, turn, canned, other, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-environment")
    monkeypatch.setenv("HTTP_PROXY", other.base_url)
    canned.status, canned.text = 200, '{"choices": [{"message": {"content": "Hi"}, "finish_reason": "length"}]}'
    assert "Cut off" in repr(second_opinion(desk, turn, canned.url, "m"))
    assert "authorization" not in canned.seen[0].lower()


@pytest.mark.parametrize(
    ("status", "text", "words"),
    [
        (401, '{"error": {"message": "Bad key sk-secret"}}', "did not accept the key"),
        (400, '{"error": {"message": "sk-secret is out of credit"}}', "[key] is out of credit"),
        (404, '{"error": "no such model"}', "no such model Check the model's name"),
        (307, "", "redirects"),
        (200, "<html>", "not a Chat Completions reply"),
        (200, '{"choices": [{"message": {"content": 7}}]}', "not a Chat Completions reply"),
        (502, "", "Try again shortly"),
    ],
)
def test_errors_are_plain_and_never_hold_the_key(desk, turn, canned, status, text, words):
    canned.status, canned.text = status, text
    step(desk, turn, base_url=canned.url, model="m", key="sk-secret")
    error = settled(desk, turn)["error"]
    assert words in error
    assert "sk-secret" not in error
    assert len(canned.seen) == 1


def test_a_server_that_has_gone(desk, other, turn):
    other.stop()
    with pytest.raises(NoOpinion, match="Nothing answers at"):
        second_opinion(desk, turn, other.base_url, "m")


@pytest.mark.parametrize(
    ("base_url", "model", "key", "words"),
    [
        ("", "m", "", "base URL"),
        ("sk-secret", "m", "", "starting with http"),
        ("http://models.invalid:99999", "m", "", "starting with http"),
        ("http://me:sk-secret@models.invalid", "m", "", "cannot hold a password"),
        ("http://models.invalid", " ", "", "Name the model"),
        ("http://models.invalid", "m", "sk-secret\nx", "Paste it again"),
        ("http://models.invalid", "m", "desk-key", "desk's own key"),
    ],
)
def test_what_was_typed_is_checked_before_anything_is_sent(base_url, model, key, words):
    with pytest.raises(ValueError, match=words) as caught:
        Endpoint.from_input(base_url, model, key, "desk-key")
    assert "sk-secret" not in str(caught.value)
