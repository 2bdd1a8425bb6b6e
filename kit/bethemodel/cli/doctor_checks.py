"""The checks behind `bethemodel doctor`. Each one does the real thing, and names the fix if that fails.

A check imports what it tests by itself, so that a broken install fails one check, and --help stays quick.
"""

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
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from bethemodel._system import home
from bethemodel.i18n import _
from bethemodel.lessons import copies

if TYPE_CHECKING:
    from jupyter_client.blocking.client import BlockingKernelClient

_TIMEOUT_S = 120  # a virus scanner can make a first start this slow
_POLL_INTERVAL_S = 0.2
_LAB_EXTENSIONS = ("@jupyter-widgets/jupyterlab-manager", "anywidget", "bethemodel")


class CheckFailed(Exception):
    """A check found a problem. `fix` says what the user can do about it."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix


@dataclass(frozen=True)
class Check:
    """One thing that must work. Any error that `test` does not explain by itself is given the `usual_fix`."""

    title: str
    test: Callable[[], None]
    usual_fix: str

    def run(self) -> None:
        """Raise CheckFailed if the test fails in any way, so that the other checks can still run."""
        try:
            self.test()
        except CheckFailed:
            raise
        except Exception as error:
            raise CheckFailed(f"{type(error).__name__}: {error}", self.usual_fix) from None


@dataclass(frozen=True)
class _RunningLab:
    """The address of a JupyterLab server, and the token that opens it."""

    base_url: str
    token: str


def all_checks(lessons_folder: Path) -> list[Check]:
    """Return the checks, with the quickest first."""
    reinstall = _("In the project's folder, run: {command}").format(command="uv sync --reinstall")
    firewall = _("Let Python listen on 127.0.0.1 in your firewall, VPN or security software.")
    return [
        Check(_("The lessons are installed"), _read_a_lesson, reinstall),
        Check(
            _("Your folder of lessons can be written"),
            partial(_write_a_file, lessons_folder),
            _("Choose another folder with --dir."),
        ),
        Check(
            _("The private folder can be written"),
            partial(_write_a_file, home.private_folder()),
            _("Set BETHEMODEL_HOME to another."),
        ),
        Check(_("Tokens are counted offline"), _count_tokens, reinstall),
        Check(_("JupyterLab has the desk's extensions"), partial(_find_extensions, reinstall), reinstall),
        Check(_("A kernel starts, and is this Python"), _start_a_kernel, firewall),
        Check(
            _("A request is answered through JupyterLab while its caller waits"),
            partial(_answer_a_request, reinstall),
            firewall,
        ),
    ]


def _read_a_lesson() -> None:
    copies.learner_copy(copies.find("01_hello"))


def _write_a_file(folder: Path) -> None:
    """Write a megabyte in the folder, or in its nearest parent if it has not been made yet."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    with tempfile.TemporaryFile(dir=nearest) as file:
        file.write(bytes(1_000_000))
        file.flush()


def _count_tokens() -> None:
    from bethemodel.tokens.count import count_text

    count_text("hello")


def _find_extensions(reinstall: str) -> None:
    from jupyter_core.paths import jupyter_path

    for name in _LAB_EXTENSIONS:
        if not any(Path(root, name, "package.json").exists() for root in jupyter_path("labextensions")):
            raise CheckFailed(_("{extension} is missing.").format(extension=name), reinstall)


def _start_a_kernel() -> None:
    """Start the kernel that notebooks get, and check that it is the Python in which the kit is installed."""
    from jupyter_client.manager import run_kernel

    with run_kernel(kernel_name="python3", startup_timeout=_TIMEOUT_S, stderr=subprocess.DEVNULL) as kernel:
        answer = cast("BlockingKernelClient", kernel).execute_interactive(
            "import sys", user_expressions={"prefix": "sys.prefix"}, timeout=_TIMEOUT_S
        )
    prefix = answer["content"]["user_expressions"]["prefix"]["data"]["text/plain"]
    if prefix != repr(sys.prefix):
        problem = _("The kernel python3 is another Python, in {folder}.").format(folder=prefix)
        raise CheckFailed(problem, _("Run: {command}").format(command="jupyter kernelspec remove python3"))


def _answer_a_request(reinstall: str) -> None:
    """Follow the learner's own path: the SDK waits, and the reply arrives by way of Jupyter's proxy."""
    import httpx2

    from bethemodel.api import Desk

    reply = "Yes."
    with ThreadPoolExecutor() as pool, contextlib.ExitStack() as cleanup:
        desk = Desk(0)
        cleanup.callback(desk.stop)
        lab = cleanup.enter_context(_running_jupyterlab())
        create = desk.client(timeout=_TIMEOUT_S).chat.completions.create
        completion = pool.submit(lambda: create(model="human", messages=[{"role": "user", "content": "Hello?"}]))
        turn = desk.next_turn(_TIMEOUT_S)
        action = {"token": desk.state.token, "action": "send", "turn": turn.number, "draft": {"text": reply}}
        response = httpx2.post(
            f"{lab.base_url}proxy/{desk.state.port}/desk/act",
            content=json.dumps(action),
            headers={"authorization": f"token {lab.token}"},
            trust_env=False,
            timeout=_TIMEOUT_S,
        )
        if response.status_code != 200:
            problem = _("Jupyter's proxy answered {status}.").format(status=response.status_code)
            command = "jupyter server extension enable --sys-prefix jupyter_server_proxy"
            raise CheckFailed(problem, _("Run: {command}").format(command=command))
        received = completion.result(_TIMEOUT_S).choices[0].message.content
        if received != reply:
            raise CheckFailed(_("The SDK got {text!r}.").format(text=received), reinstall)


@contextlib.contextmanager
def _running_jupyterlab() -> Iterator[_RunningLab]:
    """Run JupyterLab for the length of a block, as `bethemodel lab` starts it, on a scratch folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, tempfile.TemporaryFile() as log:
        runtime_folder = Path(scratch, "runtime")
        command = [sys.executable, "-m", "bethemodel", "--dir", scratch, "--no-browser", "--port=0"]
        variables = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime_folder)}
        with subprocess.Popen(command, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server:
            try:
                yield _wait_for_jupyterlab(server, runtime_folder, log)
            finally:
                server.terminate()


def _wait_for_jupyterlab(server: subprocess.Popen[bytes], runtime_folder: Path, log: IO[bytes]) -> _RunningLab:
    """Wait until a server has written its address in `runtime_folder`, or raise CheckFailed with the end of its log."""
    deadline = time.monotonic() + _TIMEOUT_S
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime_folder.glob("jpserver-*.json"):
            with contextlib.suppress(OSError, ValueError):  # it may be half written
                record = json.loads(path.read_bytes())
                return _RunningLab(f"http://127.0.0.1:{record['port']}{record['base_url']}", record["token"])
        time.sleep(_POLL_INTERVAL_S)
    log.seek(0)
    output = re.sub(r"token=\w+", "token=...", log.read().decode(errors="replace"))
    problem = _("JupyterLab did not start: {output}").format(output=output.strip()[-300:])
    raise CheckFailed(
        problem, _("Move your Jupyter settings aside (`jupyter --config-dir` shows where), or reinstall.")
    )
