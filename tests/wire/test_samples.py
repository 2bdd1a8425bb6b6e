"""Requests of kinds that broke other servers, and the shapes that real agents send."""

import copy
import html
import json
import random
import re
from pathlib import Path

import httpx2
import pytest
import zstandard

from bethemodel import ToolCall
from bethemodel.core.reply import Call, Refused, Reply, Usage
from bethemodel.core.turn import Turn
from bethemodel.tokens.count import count_request
from bethemodel.wire import chat, messages, responses
from bethemodel.wire.base import Stamp, dump
from tests.support import act, origin

FOLDER = Path(__file__).parents[1] / "requests"
CASES = {case["name"]: case for case in map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines())}
CLIENTS = {
    f"{path.stem}-{name}": sample
    for path in sorted((FOLDER / "clients").glob("*.json"))
    for name, sample in json.loads(path.read_text("utf-8")).items()
    if isinstance(sample, dict)
}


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
        data = zstandard.compress(data)
    url = origin(desk) + sample["path"]
    return httpx2.request(sample["method"], url, content=data, headers=headers, timeout=60, trust_env=False)


def on_the_desk(desk, turn):
    """The text of a turn's pane with every fold open, except the raw JSON, which would prove nothing."""
    pages, opened = [act(desk, "pane", turn=turn.number)["result"]["html"]], set()
    for page in pages:
        for _, found in re.findall(r"""data-(?:view|more)=(["'])(.*?)\1""", page):
            if found not in opened and (view := json.loads(html.unescape(found))).get("source") != "raw":
                opened.add(found)
                pages.append(act(desk, "fragment", view=view)["result"])
    return html.unescape(re.sub("<[^>]*>", "", "".join(pages)))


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


KINDS = (
    "message function_call function_call_output custom_tool_call tool_search_output tool_search compaction namespace"
)
KINDS += " item_reference additional_tools input_image image image_url tool_use tool_result custom json_schema text"
VALUES = [None, True, 0, -1, 1.5, "", "x", "data:;base64,", [], [None], [[]], ["x"], [{}], {}, {"type": []}, {"id": 1}]
VALUES += [*KINDS.split(), *({"type": kind} for kind in KINDS.split())]
KEYS = "type id role content name namespace tools tool_choice text format output_config output_format response_format"
KEYS += " reasoning conversation stream stream_options source input output system is_error call_id encrypted_content"


def mutate(body, rng):
    node = body
    while rng.random() < 0.75:
        children = node.items() if isinstance(node, dict) else enumerate(node)
        inner = [v for k, v in children if v and isinstance(v, (dict, list)) and k != "properties"]
        node = rng.choice(inner) if inner else node
    if isinstance(node, list):
        node.insert(rng.randrange(len(node)), copy.deepcopy(rng.choice(VALUES)))
    else:
        node[rng.choice(list(node) if rng.random() < 0.6 else KEYS.split())] = copy.deepcopy(rng.choice(VALUES))


@pytest.mark.parametrize("wire", [chat, responses, messages], ids=lambda wire: wire.NAME)
def test_a_mutated_body_is_refused_or_can_be_answered(wire):
    samples = [sample for sample in (*CASES.values(), *CLIENTS.values()) if wire.NAME in sample["path"]]
    bodies, rng, refusals = [json.dumps(s["body"]) for s in samples if "body" in s], random.Random(1), 0
    for _ in range(tries := 2000):
        body = json.loads(rng.choice(bodies).replace("\\ud83d", ""))
        for _ in range(rng.randint(1, 3)):
            mutate(body, rng)
        try:
            request = wire.parse(body)
        except Refused as refused:
            assert refused.failure.status in (400, 404)
            refusals += 1
            continue
        stamp, usage = Stamp(Turn(request, count_request)), Usage(count_request(request).total, 1)
        reply = Reply("Hi", tuple(Call("c", tool.name, "{}") for tool in request.tools[-3:]))
        assert request.text()
        assert "Hi" in dump(wire.response(stamp, reply, usage))
        assert "Hi" in "".join(map(str, wire.Stream(stamp).finish(reply, "Hi", usage)))
    assert tries / 10 < refusals < tries * 0.9
