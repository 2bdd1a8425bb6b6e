import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from bethemodel.supervise import jobs
from bethemodel.supervise.watchdog import Job, examine, probe_process, probe_progress

HANG = "import time; open('job.log', 'w').close(); time.sleep(200)"
OWN_RECORD = "from bethemodel.supervise import jobs\nwith jobs.recording('job.json'):\n print('in'); exec(input())"
NOON = 1_780_315_200  # 2026-06-01T12:00:00Z


@pytest.fixture
def job():
    config = '[jobs.job]\nrecord = "job.json"\nfile = "job.log"\nstall = "1h"\n'
    Path("watchdog.toml").write_text(config, encoding="utf-8")
    return Job("job", record="job.json", file="job.log", stall="1h")


@pytest.fixture
def hung(job, until):
    with jobs.start(job.record, [sys.executable, "-c", HANG]) as started:
        until(job.file.exists)
        yield started


def seen(job, now=None):
    finding = examine(job, now)
    return finding.verdict, finding.process.state, finding.progress.state


def table(*values, **options):
    with contextlib.closing(sqlite3.connect("a #%.db")) as connection, connection:
        connection.execute("CREATE TABLE `my rows` (at)")
        connection.executemany("INSERT INTO `my rows` VALUES (?)", [(value,) for value in values])
    return Job("job", record="job.json", sqlite="a #%.db", table="my rows", column="at", stall=60, **options)


def test_a_live_job_works_then_stalls_and_is_never_killed(job, hung, until, cli):
    assert seen(job) == ("working", "alive", "fresh")
    assert cli("watchdog").exit_code == 0
    until(lambda: seen(replace(job, stall=0.05)) == ("stalled", "alive", "stale"))
    assert seen(job, time.time() + 3700) == ("stalled", "alive", "stale")
    os.utime(job.file, (NOON - 9e7, NOON - 9e7))
    assert seen(replace(job, grace="1h")) == ("starting", "alive", "stale")
    result = cli("watchdog")
    assert result.exit_code == 1
    assert f"Config: {Path('watchdog.toml').absolute()}\njob: stalled" in result.output
    job.file.unlink()
    assert seen(job) == ("unknown", "alive", "unreadable")
    assert cli("watchdog").exit_code == 3


@pytest.mark.parametrize(("status", "verdict", "code"), [(0, "finished", 0), (7, "crashed", 1)])
def test_finished_differs_from_crashed(job, cli, status, verdict, code):
    assert cli("watchdog", "run", "job", "--", sys.executable, "-c", f"exit({status})").exit_code == status
    result = cli("watchdog", "--json")
    [finding] = json.loads(result.stdout)["jobs"]
    assert (finding["verdict"], finding["process"]["status"], result.exit_code) == (verdict, status, code)


def test_json_keeps_its_ids_in_another_language(job, hung, cli, pseudo_language):
    [finding] = json.loads(cli("watchdog", "--json").stdout)["jobs"]
    ids = [finding["verdict"], finding["process"]["state"], finding["progress"]["state"]]
    assert ids == ["working", "alive", "fresh"]
    assert [word for word in [*ids, "moved"] if word in str(examine(job))] == []


def test_a_job_is_never_in_doubt_as_it_ends(job):
    job.file.touch()
    for _ in range(5):
        with jobs.start(job.record, [sys.executable, "-S", "-c", ""]):
            while (verdict := examine(job).verdict) == "working":
                pass
            assert verdict == "finished"


def test_a_killed_job_has_crashed_though_its_progress_is_fresh(job, hung):
    hung.kill()
    assert seen(job) == ("crashed", "exited", "fresh")


@pytest.mark.parametrize(
    ("ending", "verdict"), [("pass", "finished"), ("1/0", "crashed"), ("exit(0)", "finished"), ("exit(2)", "crashed")]
)
def test_a_job_can_keep_its_own_record(job, python, ending, verdict):
    python("-c", OWN_RECORD).communicate(ending + "\n")
    assert examine(job).verdict == verdict


def test_on_windows_a_kill_also_waits_for_descendants(job, until, monkeypatch):
    waited = []
    monkeypatch.setattr(jobs, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(psutil, "wait_procs", lambda processes, timeout: waited.extend(processes))
    launcher = "import subprocess, sys; subprocess.call([sys.executable, '-c', sys.argv[1]])"
    with jobs.start(job.record, [sys.executable, "-c", launcher, HANG]) as started:
        until(job.file.exists)
        descendants = psutil.Process(started.pid).children(recursive=True)
    assert waited == descendants != []


def test_a_zombie_is_not_alive(job, python, until):
    child = python("-c", OWN_RECORD)
    child.stdout.readline()
    assert probe_process(job).state == "alive"
    child.kill()
    until(lambda: probe_process(job).state == "exited")
    assert examine(job).verdict == "crashed"
    assert os.name == "nt" or psutil.Process(child.pid).status() == psutil.STATUS_ZOMBIE


def test_an_ending_that_nobody_saw_is_unknown(job, python, until):
    code = "import sys; from bethemodel.supervise import jobs; s = jobs.start('job.json', sys.argv[1:]); print()"
    code += "; s.wait()"
    parent = python("-c", code, sys.executable, "-c", "import sys; sys.stdin.read()")
    parent.stdout.readline()
    parent.kill()
    parent.wait()
    assert probe_process(job).state == "alive"
    parent.stdin.close()
    until(lambda: probe_process(job).state == "exited")
    assert examine(job).verdict == "unknown"


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"born": 1.5}, "exited"),
        ({"boot": "earlier"}, "exited"),
        ({"machine": "x"}, "unknown"),
        ({"pid": 0}, "unknown"),
    ],
)
def test_a_live_pid_is_not_enough(job, hung, change, state):
    saved = json.loads(job.record.read_bytes())
    saved["job"] = saved["recorder"] = saved["job"] | change
    job.record.write_text(json.dumps(saved), encoding="utf-8")
    assert probe_process(job).state == state


@pytest.mark.parametrize("text", ["", "123", "[]", '{"format": 1}', '{"format": 2}'])
def test_a_bad_record_is_unknown_and_is_not_written_over(job, text):
    job.file.touch()
    job.record.write_text(text, encoding="utf-8")
    assert seen(job) == ("unknown", "unknown", "fresh")
    with pytest.raises(ValueError, match="Upgrade" if "2}" in text else "not a job's record"):
        jobs.start(job.record, [sys.executable, "-c", ""])
    assert job.record.read_text(encoding="utf-8") == text


def test_a_live_job_is_not_started_twice(job, hung):
    with pytest.raises(ValueError, match="in use"):
        jobs.start(job.record, [sys.executable, "-c", ""])
    assert probe_process(job).pid == hung.pid


def test_a_quiet_job_that_writes_to_a_wal_database_is_working():
    job = table(time.time() - 9999)
    code = "import sqlite3, time; c = sqlite3.connect('a #%.db'); c.execute('PRAGMA journal_mode=WAL');"
    code += "c.execute('INSERT INTO `my rows` VALUES (?)', [time.time()]); c.commit(); c.execute('BEGIN EXCLUSIVE');"
    code += "open('ready', 'w').close(); time.sleep(200)"
    with jobs.start(job.record, [sys.executable, "-c", code], stdout=subprocess.DEVNULL):
        while not Path("ready").exists():
            time.sleep(0.01)
        assert seen(job) == ("working", "alive", "fresh")


@pytest.mark.parametrize(
    ("values", "zone"),
    [
        ([NOON - 5, NOON, None], None),
        ([str(NOON), "", NOON - 1.5], None),
        (["2026-06-01T12:00:00Z", "2026-06-01T20:00:00+09:00"], None),
        (["2026-06-01 12:00:00"], "UTC"),
    ],
)
def test_the_newest_time_is_found(values, zone):
    assert probe_progress(table(*values, zone=zone), NOON + 10).age == 10


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("2026-06-01 12:00:00", "no time zone"),
        ("01/06/2026 12:00", "neither"),
        ("2026-06-01", "neither"),
        (b"\x00", "neither"),
        (NOON * 1000, "milliseconds"),
        (20260601, "not epoch seconds"),
        (NOON + 3600, "future"),
        (None, "no time yet"),
    ],
)
def test_a_doubtful_time_is_never_guessed(value, reason):
    progress = probe_progress(table(value), NOON)
    assert (progress.state, progress.age) == ("unreadable", None)
    assert reason in progress.reason


def test_a_database_that_cannot_be_read_is_not_stale():
    job = table(NOON)
    assert "no such column" in probe_progress(replace(job, column="typo")).reason
    with contextlib.closing(sqlite3.connect(job.sqlite)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert "locked" in probe_progress(job).reason
    job.sqlite.unlink()
    assert probe_progress(job).state == "unreadable"
    assert not job.sqlite.exists()


def test_on_an_interval_it_runs_until_trouble(job, hung, python):
    watcher = python("-m", "bethemodel", "watchdog", "--every", "20ms", "--until-trouble", "--json")
    assert [json.loads(watcher.stdout.readline())["exit"] for _ in range(2)] == [0, 0]
    hung.kill()
    assert json.loads(watcher.stdout.readlines()[-1])["jobs"][0]["verdict"] == "crashed"
    assert watcher.wait() == 1
