import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from bethemodel._system import programs


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_on_windows_a_program_is_looked_up_on_the_commands_own_path(platform, monkeypatch):
    monkeypatch.setattr(programs, "sys", SimpleNamespace(platform=platform))
    python = Path(sys.executable)
    variables = {"PATH": str(python.parent)}
    program, argument = programs.resolve_executable([python.name, "a.py"], variables)
    assert (os.fspath(program), argument) == (str(python) if platform == "win32" else python.name, "a.py")
    assert programs.resolve_executable(["no-such-program", "a.py"], variables) == ["no-such-program", "a.py"]
