"""Requests of kinds that broke other servers, and the shapes that real agents send."""

import json
import re

import httpx2
import pytest

from bethemodel import ToolCall
from tests import zstd
from tests.support import origin
from tests.wire.samples import CASES, CLIENTS, on_the_desk


def send(desk, sample):
    text = sample["raw_body"] if "raw_body" in sample else json.dumps(sample["body"])
    data = re.sub(" {500,}", " " * 1_000_000, text).encode()
    headers = {name.lower(): value for name, value in sample.get("headers", {}).items()}
    headers = {name: value for name, value in headers.items() if name not in ("host", "content-length")}
    if "x-api-key" in headers:
        headers["x-api-key"] = desk.api_key
    else:
        headers["authorization"] = f"Bearer {desk.api_key}"
    if headers.get("content-encoding") == "zstd":
        data = zstd.compress(data)
    url = origin(desk) + sample["path"]
    return httpx2.request(sample["method"], url, content=data, headers=headers, timeout=60, trust_env=False)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_case_has_its_outcome(desk, background, case):
    result = background(send, desk, case)
    if visible := case.get("expect_visible"):
        turn = desk.next_turn(30)
        shown = on_the_desk(desk, turn)
        assert [text for text in visible if text not in turn.text() or text not in shown] == []
        turn.reply("Aye aye.")
    response = result.result(60)
    assert response.status_code == case["expect_status"]
    if visible:
        assert response.text.count("Aye aye.") == (case["body"].get("n") or 1)
    else:
        assert (desk.pending, desk.history) == ((), ())
        assert ("error" in response.json()) == (response.status_code != 200)


@pytest.mark.parametrize("sample", CLIENTS.values(), ids=CLIENTS)
def test_a_real_agents_request_can_be_read_and_answered(desk, background, sample):
    result = background(send, desk, sample)
    if "count_tokens" in sample["path"]:
        assert result.result(30).json()["input_tokens"] > 0
        return
    turn = desk.next_turn(30)
    assert "unknown" not in {item.kind for item in turn.request.items}
    shown, tools = on_the_desk(desk, turn), [tool for tool in turn.request.tools if tool.kind != "hosted"]
    assert all(tool.bare_name in shown for tool in tools)
    lines = [line for item in turn.request.items if item.kind != "call" for line in item.text.splitlines()]
    assert [line for line in lines if line.strip() not in shown] == []
    turn.reply("Aye aye.", calls=(calls := [ToolCall(tool.name) for tool in tools]))
    response = result.result(30)
    assert response.status_code == 200
    assert all(text in response.text for text in ("Aye aye.", *(call.id for call in calls)))
