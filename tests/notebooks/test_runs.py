"""The notebooks' own runs are nbval's. These tests show that those can fail, and run the learner's copies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from bethemodel.lessons import copies
from tests.notebooks import kernels

ROOT = Path(__file__).parents[2]

# Somebody who reads nothing and answers every turn with the same word.
SHRUG = """
import threading
def _shrug():
    import time, contextlib, bethemodel.api  # local names, since a kernel clears its globals as it exits
    while True:
        time.sleep(0.01)
        for turn in bethemodel.api._current.pending if bethemodel.api._current else ():
            with contextlib.suppress(bethemodel.TurnClosed):
                turn.reply("OK")
threading.Thread(target=_shrug, daemon=True).start()
"""


def code(source, printed=None):
    outputs = [nbformat.v4.new_output("stream", text=printed)] if printed else []
    return nbformat.v4.new_code_cell(source, outputs=outputs, execution_count=1)


def test_a_wrong_output_and_a_background_fault_each_fail_nbval(tmp_path):
    cells = [
        code("print(2 + 2)", "4\n"),
        code("print(2 + 2)", "5\n"),
        code("import threading\nthread = threading.Thread(target=lambda: 1 / 0)\nthread.start()\nthread.join()"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "wrong.ipynb")
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "-m", "pytest", "--color=no", "wrong.ipynb"]
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_ADDOPTS": "", "PYTHONUTF8": "1"}
    report = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8").stdout
    assert "2 failed, 1 passed" in report
    assert "Cell outputs differ" in report
    assert "ZeroDivisionError" in report


def test_a_thread_that_fails_while_the_kernel_exits_is_no_fault(tmp_path):
    cell = """import atexit, pathlib, threading
exiting = threading.Event()
def fail(exiting=exiting, mark=pathlib.Path("failed").absolute()):
    exiting.wait()
    mark.touch()
    raise OSError
thread = threading.Thread(target=fail, daemon=True)
thread.start()
atexit.register(thread.join)
atexit.register(exiting.set)"""
    variables = kernels.environment(tmp_path)
    NotebookClient(nbformat.v4.new_notebook(cells=[code(cell)])).execute(env=os.environ | variables, cwd=tmp_path)
    assert (tmp_path / "failed").exists()
    assert not kernels.take_faults(variables)


@pytest.mark.parametrize("source", copies.sources(), ids=lambda path: path.stem)
def test_the_untouched_copy_runs_without_a_traceback(source, tmp_path):
    notebook = nbformat.reads(copies.learner_copy(source), as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SHRUG))
    variables = kernels.environment(tmp_path)
    NotebookClient(notebook, timeout=120).execute(env=os.environ | variables, cwd=tmp_path)
    assert not kernels.take_faults(variables)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
