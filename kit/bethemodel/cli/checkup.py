"""The checks behind `bethemodel doctor`. Each one does the real thing, and names the fix if that fails."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, cast

from bethemodel._system import home
from bethemodel.lessons import copies

if TYPE_CHECKING:
    from jupyter_client.blocking.client import BlockingKernelClient

_PATIENCE = 120  # seconds. A virus scanner can make a first start this slow.
_REINSTALL = "In the project's folder, run: uv sync --reinstall"
_FIREWALL = "Let Python listen on 127.0.0.1 in your firewall, VPN or security software."


class Ailment(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        self.problem, self.fix = problem, fix


def checks(folder: Path) -> list[tuple[str, Callable[[], None]]]:
    return [
        ("The lessons are installed", _lessons),
        ("Your folder of lessons can be written", lambda: _writable(folder, "Choose another folder with --dir.")),
        (
            "The private folder can be written",
            lambda: _writable(home.private_folder(), "Set BETHEMODEL_HOME to another."),
        ),
        ("Tokens are counted offline", _tokens),
        ("Pictures are drawn", _pictures),
        ("JupyterLab has the desk's extensions", _extensions),
        ("A kernel starts, and is this Python", _kernel),
        ("A request is answered through JupyterLab while its caller waits", _round_trip),
    ]


@contextlib.contextmanager
def _or_else(fix: str) -> Iterator[None]:
    try:
        yield
    except Ailment:
        raise
    except Exception as error:  # whatever went wrong, the rest is still worth checking
        raise Ailment(f"{type(error).__name__}: {error}", fix) from None


def _lessons() -> None:
    with _or_else(_REINSTALL):
        copies.learner_copy(copies.find("01_hello"))


def _writable(folder: Path, fix: str) -> None:
    with _or_else(fix):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        with tempfile.TemporaryFile(dir=nearest) as file:
            file.write(bytes(1_000_000))
            file.flush()


def _tokens() -> None:
    with _or_else(_REINSTALL):
        from bethemodel.tokens import vocabulary

        vocabulary.lengths(["hello"])


def _pictures() -> None:
    with _or_else(_REINSTALL):
        from bethemodel.render.picture import canvas, finish

        with canvas(1) as figure:  # the first use also builds matplotlib's list of fonts, which is slow
            figure.suptitle("hello")
            finish(figure, "")


def _extensions() -> None:
    with _or_else(_REINSTALL):
        from jupyter_core.paths import jupyter_path

        for name in ("@jupyter-widgets/jupyterlab-manager", "@jupyter-widgets/jupyterlab-sidecar", "anywidget"):
            if not any(Path(root, name, "package.json").exists() for root in jupyter_path("labextensions")):
                raise Ailment(f"{name} is missing.", _REINSTALL)


def _kernel() -> None:
    with _or_else(_FIREWALL):
        from jupyter_client.manager import run_kernel

        with run_kernel(kernel_name="python3", startup_timeout=_PATIENCE, stderr=subprocess.DEVNULL) as kernel:
            asked = {"prefix": "__import__('sys').prefix"}
            answer = cast("BlockingKernelClient", kernel).execute_interactive(
                "", user_expressions=asked, timeout=_PATIENCE
            )
    if (prefix := answer["content"]["user_expressions"]["prefix"]["data"]["text/plain"]) != repr(sys.prefix):
        raise Ailment(f"The kernel python3 is another Python, in {prefix}.", "Run: jupyter kernelspec remove python3")


def _round_trip() -> None:
    """The learner's own path: the SDK waits, and the reply arrives by way of Jupyter's proxy."""
    with _or_else(_FIREWALL), contextlib.ExitStack() as cleanup:
        import httpx2

        from bethemodel.api import Desk

        pool, desk = cleanup.enter_context(ThreadPoolExecutor()), Desk(0)
        cleanup.callback(desk.stop)
        base, token = cleanup.enter_context(_jupyterlab())
        create = desk.client(timeout=_PATIENCE).chat.completions.create
        waiting = pool.submit(lambda: create(model="human", messages=[{"role": "user", "content": "Are you there?"}]))
        turn = desk.next_turn(_PATIENCE)
        message = {"token": desk.state.token, "action": "send", "turn": turn.number, "draft": {"text": "Yes."}}
        url, headers = f"{base}proxy/{desk.state.port}/desk/act", {"authorization": f"token {token}"}
        sent = httpx2.post(url, content=json.dumps(message), headers=headers, trust_env=False, timeout=_PATIENCE)
        if sent.status_code != 200:
            fix = "Run: jupyter server extension enable --sys-prefix jupyter_server_proxy"
            raise Ailment(f"Jupyter's proxy answered {sent.status_code}.", fix)
        if (heard := waiting.result(_PATIENCE).choices[0].message.content) != "Yes.":
            raise Ailment(f"The SDK got {heard!r}.", _REINSTALL)


@contextlib.contextmanager
def _jupyterlab() -> Iterator[tuple[str, str]]:
    """JupyterLab as the launcher starts it, on a scratch folder. Gives its base URL and token."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, tempfile.TemporaryFile() as log:
        command = [sys.executable, "-m", "bethemodel", "--dir", scratch, "--no-browser", "--port=0"]
        variables = os.environ | {"JUPYTER_RUNTIME_DIR": str(Path(scratch, "runtime"))}
        with subprocess.Popen(command, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server:
            try:
                deadline = time.monotonic() + _PATIENCE
                while not (record := _server_record(Path(scratch, "runtime"))):
                    if server.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        said = re.sub(r"token=\w+", "token=...", log.read().decode(errors="replace"))
                        fix = "Move your Jupyter settings aside (`jupyter --config-dir` shows where), or reinstall."
                        raise Ailment(f"JupyterLab did not start: {said.strip()[-300:]}", fix)
                    time.sleep(0.2)
                yield record
            finally:
                server.terminate()


def _server_record(runtime: Path) -> tuple[str, str] | None:
    with contextlib.suppress(OSError, ValueError, StopIteration):
        record = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
        return f"http://127.0.0.1:{record['port']}{record['base_url']}", record["token"]
    return None
