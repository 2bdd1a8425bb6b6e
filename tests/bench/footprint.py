"""What the desk costs to start, and to keep."""

import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile

import nbformat
import psutil
from jupyter_client.manager import run_kernel

from bethemodel._system import home
from bethemodel.lessons import copies
from tests.bench import requests

_OURS, _THEIRS = "import bethemodel; bethemodel.start()", "import starlette.applications, uvicorn, anywidget"
_ANSWERING = """
import bethemodel
desk = bethemodel.start()
print(desk.base_url.split(":")[2][:-3], flush=True)
while True:
    turn = desk.next_turn()
    turn.reply(f"Answer {turn.number}")
"""


def _timed(code):
    return f"import time; began = time.perf_counter(); {code}; print((time.perf_counter() - began) * 1000)"


def _in_python(code):
    return float(subprocess.run([sys.executable, "-c", _timed(code)], capture_output=True, check=True).stdout)


def _in_kernel(code):
    printed = []
    with run_kernel(env=os.environ | {"JPY_SESSION_NAME": "bench.ipynb"}, stderr=subprocess.DEVNULL) as kernel:
        kernel.execute_interactive(
            _timed(code), output_hook=lambda sent: printed.append(sent["content"].get("text", ""))
        )
    return float("".join(printed))


def starting(rounds):
    rows = []
    for where, run in (("plain Python", _in_python), ("a kernel", _in_kernel)):
        ours, theirs = zip(*[(run(_OURS), run(_THEIRS)) for _ in range(rounds)], strict=True)
        rows.append((f"Import and start in {where} / imports", statistics.median(ours), statistics.median(theirs), 1.5))
    return rows


def _private_megabytes(cells):
    with tempfile.TemporaryDirectory() as folder, run_kernel(cwd=folder, stderr=subprocess.DEVNULL) as kernel:
        for cell in cells:
            assert kernel.execute_interactive(cell, allow_stdin=False, output_hook=id)["content"]["status"] == "ok"
        return psutil.Process(kernel.parent.provisioner.pid).memory_full_info().uss / 1e6


def kernel_memory():
    """Private megabytes of a kernel that has run all of lesson 1, and of one that has only made a client."""
    notebook = nbformat.read(copies.find("01_hello"), as_version=4)
    lesson = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    return _private_megabytes(lesson), _private_megabytes(['import openai; client = openai.OpenAI(api_key="none")'])


def memory():
    """Megabytes above idle, after 500 turns of a conversation that grows to 1 MB."""
    with subprocess.Popen([sys.executable, "-c", _ANSWERING], stdout=subprocess.PIPE) as server:
        try:
            connection = http.client.HTTPConnection("127.0.0.1", int(server.stdout.readline()))

            def send(body):
                connection.request("POST", "/v1/chat/completions", json.dumps(body), {"x-api-key": home.api_key()})
                return json.load(connection.getresponse())["choices"][0]["message"]

            send(requests.small())
            idle = psutil.Process(server.pid).memory_info().rss
            body = requests.small() | {"tools": requests.large()["tools"]}
            for _ in range(500):
                body["messages"] += [send(body), {"role": "user", "content": requests.prose(1700)}]
            return (psutil.Process(server.pid).memory_info().rss - idle) / 1e6, len(json.dumps(body)) / 1e6
        finally:
            server.kill()
