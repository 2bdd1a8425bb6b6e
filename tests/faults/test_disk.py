"""Everything that the kit saves, when the disk is full or read-only, or the process dies in the middle."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bethemodel import recording
from tests.support import until

VERSION_1 = Path(__file__).parents[1] / "recording" / "version-1.jsonl"


@pytest.fixture(scope="module")
def own_mounts(missing):
    command = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], capture_output=True).returncode:
        missing("A small disk of the test's own needs Linux, with user namespaces.")
    return command


@pytest.mark.parametrize(("fault", "cause"), [("full", "No space left"), ("read-only", "Read-only file system")])
def test_each_save_names_the_cause_and_loses_nothing(own_mounts, tmp_path, fault, cause):
    command = [*own_mounts, sys.executable, "-m", "tests.faults.savers", tmp_path, fault]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=Path(__file__).parents[2])
    assert ran.returncode == 0, ran.stderr
    report = json.loads(ran.stdout)
    assert report.pop("changed") == []
    assert len(report) == 9
    for said in report.values():
        assert cause in said and ".writing-" not in said, report
    assert [name for name, said in report.items() if str(tmp_path) not in said] == []


def test_a_process_killed_during_a_save_leaves_the_old_recording(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path / "mine.jsonl"))
    # The system's last step before the swap is held, so that the kill always lands inside the save.
    code = """
import os, sys, time
from bethemodel import recording
os.fsync = lambda handle: time.sleep(600)
recording.save(recording.load(sys.argv[1])[:2], sys.argv[1])"""
    with subprocess.Popen([sys.executable, "-c", code, path]) as saver:
        until(lambda: any(file.stat().st_size for file in tmp_path.iterdir() if file != path), 60)
        saver.kill()
    assert path.read_bytes() == VERSION_1.read_bytes()
    recording.save(recording.load(path)[:3], path)
    assert len(recording.load(path)) == 3
    assert [file for file in tmp_path.iterdir() if not file.name.startswith(".")] == [path]
