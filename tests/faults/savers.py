"""Run by test_disk.py with mounts of its own: saves everything, spoils the disk, and saves again."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import bethemodel
from bethemodel import recording
from bethemodel.agent import Workspace
from bethemodel.agent.approvals.rules import Rules
from bethemodel.cli import commands
from bethemodel.lessons import progress
from tests.faults.test_disk import VERSION_1

disk, fault = Path(sys.argv[1]), sys.argv[2]
LONG = "x" * 5000  # more than is left of a file's last block


def command(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    return result.output if result.exit_code else ""


def start():
    desk = bethemodel.start(port=0)
    assert desk.client().models.list().data
    desk.stop()
    return " ".join(desk.state.startup_notes)


def savers(name):
    turns = recording.load(VERSION_1)
    return {
        "recording": lambda: recording.save(turns, disk / "mine.jsonl"),
        "page": lambda: recording.export(turns, disk / "mine.html"),
        "export": lambda: command("export", VERSION_1, "-o", disk / "mine.html"),
        "progress": lambda: progress.record("01_hello", name),
        "claim": lambda: command("claims", "add", "--ledger", disk / "claims.jsonl", LONG, "--file", "a"),
        "rule": lambda: Rules(Workspace(), disk / "rules").add("exact", name, "always") and "",
        "lessons": lambda: command("copy", "--dir", disk / name),
        "reset": lambda: command("reset", "1", "--dir", disk),
        "start": start,
        "write_file": lambda: Workspace(folder=disk).write_file("mine.txt", name + LONG) and "",
        "edit_file": lambda: Workspace(folder=disk).edit_file("mine.txt", "first", "first" + LONG) and "",
    }


def said(saver):
    try:
        return saver() or ""
    except (OSError, progress.ProgressError) as error:
        return str(error)


def files():
    return {str(path): path.read_bytes() for path in disk.rglob("*") if path.is_file() and path.suffix != ".lock"}


if __name__ == "__main__":
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], check=True)
    os.environ.update(BETHEMODEL_HOME=str(disk / "home"), BETHEMODEL_DIR=str(disk))
    assert not any(first := [said(saver) for saver in savers("first").values()]), first
    (disk / "01_hello.ipynb").write_text("My own notes", encoding="utf-8")
    if fault == "full":
        with contextlib.suppress(OSError):
            (disk / "filler").write_bytes(bytes(2 << 20))
    else:
        subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)
    before = files()
    report = {name: said(saver) for name, saver in savers("second").items()}
    after = files()
    print(json.dumps(report | {"changed": [path for path in before | after if before.get(path) != after.get(path)]}))
