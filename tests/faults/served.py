"""A desk in a process of its own, for faults that must not reach the process of the tests."""

import contextlib
import json
import subprocess
import sys
from types import SimpleNamespace

MEMORY_CAP = 400 << 20  # above what the desk has when idle

_SERVE = f"""
import json, sys, psutil, bethemodel
from bethemodel.lessons.stand_in import standing_in
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))  # as on macOS
desk = bethemodel.start(port=0)
with standing_in(desk, lambda turn: turn.reply("Warm.")):
    desk.client().chat.completions.create(model="m", messages=[{{"role": "user", "content": "Hello"}}])
if sys.platform == "linux":
    cap = psutil.Process().memory_info().data + {MEMORY_CAP}
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
print(json.dumps({{name: getattr(desk, name) for name in ("base_url", "api_key", "page_url")}}), flush=True)
sys.stdin.read()
"""


@contextlib.contextmanager
def capped_desk():
    """Gives the desk's addresses and key. It has answered one turn. Only Linux enforces the cap on its memory."""
    with subprocess.Popen([sys.executable, "-c", _SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield SimpleNamespace(**json.loads(process.stdout.readline()))
        finally:
            process.kill()
