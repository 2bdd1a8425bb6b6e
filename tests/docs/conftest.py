import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Examples write where they stand, and commands find only the desks that their test starts."""
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BETHEMODEL_DIR", str(tmp_path / "lessons"))
    monkeypatch.setenv("BETHEMODEL_PORT", "0")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
