"""The code of every released notebook still runs, and its checks still come out as they did."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.released import run_cells

NOTEBOOKS = sorted(Path(__file__).parent.glob("*/notebooks/*.txt"))


def test_all_the_notebooks_of_the_first_release_are_here():
    assert sum(notebook.parents[1].name == "0.1.0" for notebook in NOTEBOOKS) == 17


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: f"{path.parents[1].name}-{path.stem}")
def test_a_released_notebook_still_works(notebook, tmp_path):
    report, lessons = tmp_path / "report.json", tmp_path / "lessons"
    lessons.mkdir()
    settings = {"BETHEMODEL_DIR": str(lessons), "BETHEMODEL_PORT": "0", "BETHEMODEL_SEED": "1", "PYTHONUTF8": "1"}
    run = subprocess.run(
        [sys.executable, run_cells.__file__, notebook, report],
        cwd=lessons,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=200,
    )
    print(run.stdout, run.stderr)  # pytest shows this if the test fails
    assert run.returncode == 0
    found = json.loads(report.read_bytes())
    for (code, released), outcome in zip(run_cells.read_cells(notebook), found["cells"], strict=True):
        assert "raised" not in outcome, code
        assert outcome.get("checks") == released.get("checks"), code
        assert outcome.get("pictures", 0) >= released.get("pictures", 0), code
    assert found["faults"] == []
