import gzip
import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest

from bethemodel.core import inbox
from bethemodel.server.body import MAX_BODY_BYTES
from tests import zstd
from tests.support import HELLO, act, origin, post, token

BODY = {"model": "human", "messages": HELLO}


def get(url, **options):
    return httpx2.get(url, trust_env=False, **options)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer sk-a-real-key", "Basic abc"])
def test_the_api_needs_the_key(desk, header):
    response = post(desk, BODY, headers={"authorization": header})
    assert (response.status_code, response.json()["error"]["code"]) == (401, "invalid_api_key")
    notice = act(desk, "open")["result"]["snapshot"]["notice"]
    assert "401" in notice
    assert "sk-a-real-key" not in response.text + notice
    assert not desk.pending


def test_the_key_works_in_either_header_and_the_token_in_neither(desk):
    url = f"{desk.base_url}/models"
    assert get(url, headers={"x-api-key": desk.api_key}).json()["data"][0]["id"] == "human"
    assert [model.id for model in desk.client(_strict_response_validation=True).models.list()] == ["human"]
    assert get(url, headers={"x-api-key": token(desk)}).status_code == 401
    assert get(url).status_code == 401


def test_the_api_key_cannot_read_or_answer_turns(desk, background):
    background(post, desk, BODY)
    turn = desk.next_turn(20)
    for offered in (desk.api_key, "", None, 7, "é"):
        for action in ("open", "pane", "send"):
            message = {"token": offered, "action": action, "turn": 1, "draft": {"text": "mine"}}
            response = post(desk, message, "/desk/act", {"origin": "http://other.test"})
            assert response.status_code == 403
            assert "hello" not in response.text
            assert "access-control-allow-origin" not in response.headers
    assert get(f"{origin(desk)}/desk/?desk_token={desk.api_key}").status_code == 403
    assert turn.state == "waiting"
    assert get(desk.page_url).status_code == 200


@pytest.mark.parametrize(("path", "status"), [("/desk/act", 403), ("/v1/responses", 401), ("/mcp", 401)])
def test_a_stranger_is_refused_before_the_rest_of_the_body_comes(desk, path, status):
    with closing(http.client.HTTPConnection(urlsplit(desk.base_url).netloc, timeout=20)) as client:
        start = json.dumps({"token": "btmdesk_" + "0" * 48, "text": "a" * 2000})
        client.request("POST", path, start, {"content-length": str(MAX_BODY_BYTES)})
        assert client.getresponse().status == status


def test_the_token_may_come_a_byte_at_a_time(desk):
    data = json.dumps({"token": token(desk), "action": "poll"}).encode().ljust(3000)
    assert "result" in post(desk, (bytes([byte]) for byte in data), "/desk/act").json()


def test_a_preflight_is_not_granted(desk):
    headers = {"origin": "http://other.test", "access-control-request-method": "POST"}
    for path in ("/v1/chat/completions", "/desk/act"):
        response = httpx2.options(origin(desk) + path, headers=headers, trust_env=False)
        assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    ("data", "encoding", "status", "says"),
    [
        (b"[1]", "", 400, "JSON object"),
        (b'{"model": ', "", 400, "line 1, column 11"),
        (b'{"a": NaN}', "", 400, "NaN"),
        (b'{"a": 1e999}', "", 400, "1e999"),
        (b'{"a": "\xff"}', "", 400, "UTF-8"),
        (b'{"a":' + b"[" * 200 + b"]" * 200 + b"}", "", 400, "200 levels"),
        (b"[" * 100_000, "", 400, "200 levels"),
        (b"{}", "br", 415, "'br'"),
        (b"{}", "gzip", 400, "gzip"),
        (b"{}", "zstd", 400, "zstd"),
        (zstd.compress(b"{}")[:-1], "zstd", 400, "zstd"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_gets_an_error_that_names_the_cause(desk, data, encoding, status, says):
    response = post(desk, data, headers={"content-encoding": encoding})
    assert response.status_code == status
    assert says in response.json()["error"]["message"]


@pytest.mark.parametrize(("encoding", "pack"), [("", bytes), ("gzip", gzip.compress), ("zstd", zstd.compress)])
def test_the_size_limit_applies_after_decompression(desk, background, encoding, pack):
    headers = {"content-encoding": encoding}
    assert post(desk, pack(b" " * (MAX_BODY_BYTES + 1)), headers=headers).status_code == 413
    background(post, desk, pack(json.dumps(BODY).encode().ljust(MAX_BODY_BYTES)), headers=headers)
    assert desk.next_turn(20).body == BODY


def test_a_zstd_body_may_have_several_frames(desk, background):
    data = json.dumps(BODY).encode()
    background(post, desk, zstd.compress(data[:9]) + zstd.compress(data[9:]), headers={"content-encoding": "zstd"})
    assert desk.next_turn(20).body == BODY


def test_a_notice_is_translated_and_the_clients_error_is_not(pseudo_language, desk):
    reason = post(desk, b"").json()["error"]["message"]
    assert reason == "The request body is not valid JSON: Expecting value at line 1, column 1."
    assert reason in desk.inbox.notice and "refused" not in desk.inbox.notice


def test_a_full_queue_refuses(desk, background, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_WAITING", 1)
    background(post, desk, BODY)
    desk.next_turn(20)
    response = post(desk, BODY)
    assert response.status_code == 429
    assert "already waiting" in response.json()["error"]["message"]


def test_a_refusals_notice_stays_until_a_later_turn_is_answered(desk, background):
    post(desk, b"[]")
    background(post, desk, BODY)
    turn = desk.next_turn(20)
    assert "400" in act(desk, "poll")["result"]["notice"]
    turn.reply("Hi")
    assert act(desk, "poll")["result"]["notice"] == ""
