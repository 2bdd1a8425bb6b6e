"""A desk starts, and serves a turn, without the libraries that only some requests and files need."""

import subprocess
import sys

ONE_TURN = """
import bethemodel
from tests.support import connect, hello
desk = bethemodel.start(0)
with connect(desk, hello("chat", "word " * 100_000)) as client:
    desk.next_turn(60).reply("Hi.")
    assert client.recv(12) == b"HTTP/1.1 200"
desk.stop()
slow = {"pydantic", "httpx2", "numpy", "backports.zstd", "compression.zstd"}
print(sorted(slow & (set(sys.modules) - loaded_by_python)))
"""


def test_a_turn_imports_no_library_that_it_does_not_need():
    # The standard library and the tests' HTTP client import zstd themselves, where they find it.
    script = "import sys, shutil, httpx2; loaded_by_python = set(sys.modules)" + ONE_TURN
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.stdout, done.stderr) == ("[]\n", "")
