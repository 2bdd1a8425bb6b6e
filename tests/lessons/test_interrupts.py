"""A cell that runs processes outside a play stops with one line when it is interrupted, and leaves none behind."""

import os
import signal
import sys

import pytest

from tests.lessons.harness import Notebook
from tests.lessons.processes import running_children

# A worker's parent is this process, so the interrupt comes while the workers are running, whatever the machine's speed.
INTERRUPTING_WORKER = f"""
import os
def publish(site, post):
    try:
        open("interrupted", "x").close()
    except FileExistsError:
        pass
    else:
        os.kill({os.getpid()}, {signal.SIGINT.value})
    while True:
        site.has(post)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="On Windows, os.kill ends a process and cannot interrupt it.")
@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("13_watchdog", "with lesson.night():\n    raise KeyboardInterrupt"),
        ("15_locks", "for workers in (1, 3):\n    print(lesson.race(worker, workers=workers))"),
        ("15_locks", "print(lesson.check('crash', worker))"),
    ],
)
def test_an_interrupt_shows_one_line(name, cell, desk, monkeypatch, capsys):
    names = {"lesson": Notebook(name, desk, 1, monkeypatch).lesson, "worker": INTERRUPTING_WORKER}
    with pytest.raises(KeyboardInterrupt) as interrupt:
        exec(cell, names)
    assert interrupt.value._render_traceback_() == ["Interrupted. Run this cell again when you are ready."]
    assert not capsys.readouterr().out
    assert not running_children()
