import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bethemodel import Desk, ToolCall
from bethemodel.core.turn import internal
from tests.support import function, post, until

BODY = {"model": "human", "messages": [{"role": "user", "content": "SECRET question"}], "tools": [function("SECRET")]}
ONE_TURN = """
import sys, threading, bethemodel
from tests.support import HELLO, post, until
desk = bethemodel.start(0)
threading.Thread(target=lambda: desk.next_turn(30).reply("Hi.")).start()
assert post(desk, {"model": "human", "messages": HELLO}).status_code == 200
"""


@pytest.fixture
def otel_extra(missing):
    try:
        import bethemodel.server.otel.spans  # noqa: F401
    except ImportError:
        missing("The otel extra is not installed.")


@pytest.fixture
def collector(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.payloads.append(self.rfile.read(int(self.headers["content-length"])))
            server.awake.wait()
            self.send_response(server.status if self.path == "/v1/traces" else 404)
            self.end_headers()

        def log_message(self, *details):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.payloads, server.status, server.awake = [], 200, threading.Event()
    server.awake.set()
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    yield server
    server.awake.set()
    until(lambda: not tracing())
    server.shutdown()
    server.server_close()


def tracing():
    return any(thread.name == "bethemodel-tracing" for thread in threading.enumerate())


def spans(collector):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    batches = [
        batch for data in collector.payloads for batch in ExportTraceServiceRequest.FromString(data).resource_spans
    ]
    return [span for batch in batches for scope in batch.scope_spans for span in scope.spans]


def facts(span):
    def plain(value):
        return [plain(v) for v in value.array_value.values] or getattr(value, value.WhichOneof("value"))

    return {attribute.key: plain(attribute.value) for attribute in span.attributes}


def run(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_each_turn_is_one_span_without_content(otel_extra, collector, desk, background):
    from opentelemetry import trace

    for end in (
        lambda turn: turn.reply("SECRET answer"),
        lambda turn: turn.reply(calls=[ToolCall("SECRET", {"SECRET": 1})]),
        lambda turn: turn.fail(429, "SECRET error"),
        lambda turn: internal(turn).hang_up(),
    ):
        background(post, desk, BODY, headers={"session-id": "talk-1"})
        end(desk.next_turn(30))
    until(lambda: len(spans(collector)) >= 4)
    desk.stop()
    until(lambda: not tracing())
    found = sorted(spans(collector), key=lambda span: facts(span)["bethemodel.turn"])
    for span, turn in zip(found, desk.history, strict=True):
        assert (span.start_time_unix_nano, span.end_time_unix_nano) == (
            int(internal(turn).arrived * 1e9),
            int(internal(turn).ended * 1e9),
        )
    assert facts(found[0]) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "bethemodel",
        "gen_ai.request.model": "human",
        "gen_ai.conversation.id": "talk-1",
        "gen_ai.response.finish_reasons": ["stop"],
        "gen_ai.usage.input_tokens": internal(desk.history[0]).usage.input,
        "gen_ai.usage.output_tokens": internal(desk.history[0]).usage.output,
        "gen_ai.usage.cache_read.input_tokens": 0,
        "gen_ai.usage.cache_write.input_tokens": 0,
        "bethemodel.wire": "chat",
        "bethemodel.turn": 1,
        "bethemodel.attempt": 1,
    }
    assert facts(found[1])["gen_ai.response.finish_reasons"] == ["tool_call"]
    assert [facts(span).get("error.type") for span in found] == [None, None, "429", "hung_up"]
    assert [span.status.code for span in found] == [0, 0, 2, 2]
    sent = b"".join(collector.payloads)
    assert b"SECRET" not in sent and desk.api_key.encode() not in sent
    assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


def test_a_span_has_the_cache_and_the_requests_options(otel_extra, collector, desk, background):
    body = {"model": "human", "messages": [{"role": "user", "content": "tide " * 2000}], "n": 2}
    body["response_format"] = {"type": "json_object"}
    for stream in (True, False):
        result = background(post, desk, body | {"stream": stream})
        desk.next_turn(30).reply("{}")
        result.result(30)
    usage = result.result().json()["usage"]
    until(lambda: len(spans(collector)) == 2)
    first, second = map(facts, spans(collector))
    assert (first["gen_ai.request.stream"], second.get("gen_ai.request.stream")) == (True, None)
    assert (second["gen_ai.output.type"], second["gen_ai.request.choice.count"]) == ("json", 2)
    assert second["gen_ai.usage.output_tokens"] == usage["completion_tokens"]
    read = usage["prompt_tokens_details"]["cached_tokens"]
    assert first["gen_ai.usage.cache_write.input_tokens"] == second["gen_ai.usage.cache_read.input_tokens"] == read > 0


def test_turns_and_stop_do_not_wait_for_a_collector(otel_extra, collector, monkeypatch, background):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "600")
    collector.awake.clear()
    desk = Desk(0)
    for _ in range(2):
        response = background(post, desk, BODY)
        desk.next_turn(30).reply("Hi.")
        assert response.result(30).status_code == 200
        until(lambda: collector.payloads)
    desk.stop()
    assert len(collector.payloads) == 1
    collector.awake.set()
    until(lambda: len(spans(collector)) == 2)


def test_a_failing_collector_gives_a_notice_and_prints_nothing(otel_extra, collector):
    collector.status = 400
    assert run(ONE_TURN + "until(lambda: 'did not take' in desk.inbox.notice)") == ""


def test_an_endpoint_without_the_extra_gives_a_notice(collector):
    script = "import sys; sys.modules['opentelemetry'] = None" + ONE_TURN + "print(until(lambda: desk.inbox.notice))"
    assert "uv sync --extra otel" in run(script)


@pytest.mark.parametrize(
    ("name", "value", "notice"),
    [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "", ""),
        ("OTEL_SDK_DISABLED", "true", ""),
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "http/protobuf"),
    ],
)
def test_tracing_can_be_off(collector, monkeypatch, name, value, notice):
    monkeypatch.setenv(name, value)
    desk = Desk(0)
    started = tracing()
    desk.stop()
    assert not started and notice in desk.inbox.notice


def test_the_last_span_is_sent_when_a_script_ends(otel_extra, collector):
    run("import bethemodel.server.otel.spans" + ONE_TURN)
    assert len(spans(collector)) == 1
