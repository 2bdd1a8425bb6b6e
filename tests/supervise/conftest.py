import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from bethemodel.cli import commands


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "home"))


@pytest.fixture
def python():
    """Starts Python with pipes at both ends, and ends it after the test."""
    children = []

    def spawn(*arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        children.append(subprocess.Popen([sys.executable, "-u", *arguments], **pipes))
        return children[-1]

    yield spawn
    for child in children:
        with child:
            child.kill()


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.01)

    return wait


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(commands, arguments, catch_exceptions=False)
