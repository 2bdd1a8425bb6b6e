import os
import socket
import subprocess
import sys
import threading

import httpx2
import openai
import pytest

import bethemodel
from bethemodel import Desk, ToolCall, TurnClosed
from bethemodel._system import home
from tests.support import HELLO, post, token, until


def port_of(desk):
    return httpx2.URL(desk.base_url).port


def test_start_returns_the_running_desk_and_a_new_one_after_stop():
    first = bethemodel.start(port=0)
    assert bethemodel.start() is first
    first.stop()
    first.stop()
    second = bethemodel.start(port=port_of(first))
    second.stop()
    assert second is not first
    assert (second.base_url, second.api_key) == (first.base_url, first.api_key)
    assert token(second) != token(first)


def test_start_does_not_wait_for_the_actions_or_their_libraries():
    code = "import sys, bethemodel; bethemodel.start(port=0).stop(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "bethemodel.server.pages" in loaded
    assert {"bethemodel.desk.dispatch", "pydantic", "jinja2", "jsonschema", "referencing"}.isdisjoint(loaded)


def test_a_taken_port_gives_another_and_says_so():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        taken = holder.getsockname()[1]
        desk = Desk(taken)
        desk.stop()
    assert desk.state.startup_notes == (f"Port {taken} is taken, so this desk is on port {port_of(desk)}.",)


def test_stop_sends_waiting_clients_a_503(desk, background):
    results = [background(desk.client().chat.completions.create, model="m", messages=HELLO) for _ in range(3)]
    until(lambda: len(desk.pending) == 3)
    desk.stop()
    assert [result.exception(20).status_code for result in results] == [503] * 3
    assert [turn.state for turn in desk.history] == ["failed"] * 3
    with pytest.raises(TimeoutError, match="stopped"):
        desk.next_turn()


def test_stop_ends_the_server_even_if_a_request_is_half_sent():
    earlier_threads = set(threading.enumerate())
    desk = Desk(0)
    [server_thread] = [it for it in set(threading.enumerate()) - earlier_threads if it.name == "bethemodel"]
    with socket.create_connection(("127.0.0.1", port_of(desk)), timeout=20) as client:
        head = f"POST /v1/messages HTTP/1.1\r\nHost: x\r\nx-api-key: {desk.api_key}\r\nExpect: 100-continue\r\n"
        client.sendall(f"{head}Content-Length: 99\r\n\r\n".encode())
        assert b"100 Continue" in client.recv(99)
        desk.stop()
        until(lambda: not server_thread.is_alive())


def test_next_turn_times_out(desk):
    with pytest.raises(TimeoutError):
        desk.next_turn(timeout=0.01)


def test_the_client_ignores_proxies_and_real_keys(desk, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", "really-mine")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer really-mine\nX-Gateway-Key: really-mine")
    client = desk.client()
    assert "really-mine" not in str(client.models.with_raw_response.list().http_request.headers.raw)
    assert (type(client), client.timeout, client.max_retries) == (openai.OpenAI, None, 0)
    assert client.models.retrieve("any/name").id == "any/name"


def test_a_mistaken_call_leaves_the_turn_open(desk, background):
    result = background(post, desk, {"model": "m", "messages": HELLO})
    turn = desk.next_turn(20)
    for mistake in (
        lambda: turn.reply({"text": "hi"}),
        lambda: turn.reply(calls=[{"name": "a"}]),
        lambda: turn.reply(calls=[ToolCall("a", {"when": object()})]),
        lambda: turn.reply(calls=[ToolCall("a", {"x": float("nan")})]),
        lambda: turn.say(None),
        lambda: turn.fail(200),
    ):
        with pytest.raises((TypeError, ValueError)):
            mistake()
    turn.body["messages"].clear()
    assert turn.body["messages"] == HELLO
    turn.reply("half \ud83d")
    assert result.result(20).json()["choices"][0]["message"]["content"] == "half \ufffd"
    with pytest.raises(TurnClosed, match="already"):
        turn.reply("again")


def test_the_key_is_private_and_the_same_for_racing_kernels(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "new"))
    command = [sys.executable, "-c", "from bethemodel._system import home; print(home.api_key())"]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert {racer.communicate()[0].strip() for racer in racers} == {home.api_key()}
    assert os.name != "posix" or (home.private_folder() / "api-key").stat().st_mode & 0o777 == 0o600


def test_a_later_releases_key_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path))
    (tmp_path / "api-key").write_text(key := f"btm2-{'Z' * 50}", encoding="utf-8")
    assert home.api_key() == key


def test_a_desk_starts_even_if_the_key_cannot_be_stored(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "file" / "below"))
    desk = Desk(0)
    assert desk.client().models.list().data
    desk.stop()
    assert "could not be stored" in desk.state.startup_notes[0]
