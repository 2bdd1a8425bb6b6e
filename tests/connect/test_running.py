import json
import os
import subprocess
import sys

import pytest

from bethemodel import Desk
from bethemodel._system import home
from bethemodel.connect import running
from tests.support import token


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "home"))
    return home.private_folder() / "desks"


def urls():
    return [desk.base_url for desk in running.desks()]


def left_behind(records):
    """The lock for searches does not count. Its file stays, except on Windows."""
    return [path.name for path in records.iterdir() if path.name != "searching.lock"]


def test_desks_are_listed_newest_first_until_they_stop(records, desk, background):
    newer = Desk(0)
    assert urls() == [newer.base_url, desk.base_url]
    background(newer.stop).result(20)
    assert urls() == [desk.base_url]
    desk.stop()
    assert left_behind(records) == []


def test_a_record_is_private_and_holds_no_secret(records, desk):
    (record,) = records.glob("*.json")
    text = record.read_text(encoding="utf-8")
    assert token(desk) not in text and desk.api_key not in text
    assert os.name != "posix" or not any(
        path.stat().st_mode & 0o077 for path in (record, records, home.private_folder())
    )


def test_a_killed_desk_is_forgotten_even_by_searches_that_race(records, background):
    code = "import bethemodel; print(bethemodel.start(0).base_url, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kernel:
        url = kernel.stdout.readline().decode().strip()
        assert urls() == [url]
        kernel.kill()
    assert list(records.glob("*.json"))
    assert [search.result(20) for search in [background(urls) for _ in range(8)]] == [[]] * 8
    assert left_behind(records) == []


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff", b'{"format": 1}', b'{"format": "x"}'])
def test_a_damaged_record_is_passed_over(records, desk, damage):
    next(records.glob("*.json")).write_bytes(damage)
    assert urls() == []


def test_a_place_that_is_not_valid_unicode_is_kept(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "caf\udce9.ipynb")
    record = running.DeskRecord(1234)
    found = running.desks()
    record.remove()
    assert [(desk.port, desk.place) for desk in found] == [(1234, "caf\udce9.ipynb")]


def test_a_newer_format_says_so(records, desk):
    next(records.glob("*.json")).write_text(json.dumps({"format": 2}), encoding="utf-8")
    with pytest.raises(ValueError, match="newer release"):
        running.desks()


def test_a_desk_that_cannot_leave_a_record_starts_and_says_so(records):
    records.parent.mkdir()
    records.touch()
    desk = Desk(0)
    desk.stop()
    assert "will not find this desk" in desk.state.startup_notes[0]
