import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.supervise.times import parse_duration
from bethemodel.supervise.watchdog import Job, read_jobs

GOOD = '# 夜間\n[jobs.crawl]\nrecord = "crawl.json"\nfile = "logs/new.log"\nstall = "5m"\n'


def saved(text, encoding="utf-8"):
    (path := Path("conf/watchdog.toml")).parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_files_work_as_editors_save_them(encoding, end):
    path = saved(GOOD.replace('"logs/new.log"', r"'logs\new.log'").replace("\n", end), encoding)
    assert read_jobs(path) == [Job("crawl", record="conf/crawl.json", file="conf/logs/new.log", stall=300)]


@pytest.mark.parametrize("value", [90, 90.0, "90", "90s", "1.5m", "1m30s", "1 min 30 sec", "90000ms", " 90 Seconds "])
def test_durations(value):
    assert parse_duration(value) == 90


@pytest.mark.parametrize("value", [True, -1, "-5m", "1,5m", "1:30", "1m30", "", "m", float("nan"), 10**400, [1]])
def test_doubtful_durations(value):
    with pytest.raises(ValueError, match="not a duration"):
        parse_duration(value)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('"5m"', "“5m”", 5),
        ('"5m"', "5m", 5),
        ('"5m"', "1,5", 5),
        ("stall =", "stall\xa0=", 5),
        ("stall =", "stall:", 5),
        ("stall =", "file =", 5),
        ("logs/new", r"C:\Users\me", 4),
        ("[jobs.crawl]", "[jobs.my crawl]", 2),
        ("# 夜間", "```toml", 1),
    ],
)
def test_bad_toml_gets_a_line_and_a_column(cli, old, new, line):
    result = cli("watchdog", "-c", str(saved(GOOD.replace(old, new))))
    assert result.exit_code == 2
    assert "watchdog.toml is not valid TOML" in result.stderr
    assert f"line {line}, column " in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "key", "cause"),
    [
        ('"5m"', '"soon"', "jobs.crawl.stall", "not a duration"),
        ('"5m"', "true", "jobs.crawl.stall", "not a duration"),
        ('"5m"', "00:05:00", "jobs.crawl.stall", "not a duration"),
        ('"5m"', "0", "jobs.crawl", "stall must be more than zero"),
        ("stall =", "stal =", "jobs.crawl.stall", "jobs.crawl.stal is not a known key"),
        ("stall =", "timeout =", "jobs.crawl.stall", "jobs.crawl.timeout is not a known key"),
        ("logs/new", r"logs\new", "jobs.crawl.file", "backslash"),
        ('"crawl.json"', '" "', "jobs.crawl.record", "empty"),
        ('"crawl.json"', "7", "jobs.crawl.record", "text in quotes"),
        ('stall = "5m"', "", "jobs.crawl.stall", "missing"),
        ('file = "logs/new.log"', "", "jobs.crawl", "where its progress shows"),
        ("file =", "sqlite =", "jobs.crawl", "needs a table"),
        ("file =", 'zone = "UTC"\nfile =', "jobs.crawl", "zone goes with sqlite"),
        ("[jobs.crawl]", "[job.crawl]", "job", "not a known key"),
        ("[jobs.crawl]", "[[jobs]]", "jobs", "keys and values"),
        ("# 夜間", 'format = "1"', "format", "no quotes"),
        ("# 夜間", GOOD.replace("jobs.crawl", "jobs.other"), "jobs.crawl", "'other' has this record too"),
    ],
)
def test_a_wrong_value_gets_its_key_and_a_cause(cli, old, new, key, cause):
    result = cli("watchdog", "-c", str(saved(GOOD.replace(old, new))))
    assert result.exit_code == 2
    assert re.search(rf"watchdog\.toml: {re.escape(key)}[: ]", result.stderr)
    assert cause in result.stderr


def test_a_newer_config_says_to_upgrade(cli):
    result = cli("watchdog", "-c", str(saved(GOOD.replace("# 夜間", "format = 2"))))
    assert result.exit_code == 2
    assert re.search(r"watchdog\.toml has format 2.*Upgrade", result.stderr)


def test_a_missing_or_empty_config_is_loud(cli):
    result = cli("watchdog")
    assert result.exit_code == 2
    assert f"{Path('watchdog.toml').absolute()} cannot be read" in result.stderr
    assert "No job is named" in cli("watchdog", "-c", str(saved(""))).stderr


def test_any_slip_is_read_or_explained():
    @given(st.integers(0, len(GOOD)), st.integers(0, 9), st.text("[]{}=.\"'\\\n ~a1#", max_size=4))
    def slip(start, length, typed):
        try:
            assert read_jobs(saved(GOOD[:start] + typed + GOOD[start + length :]))
        except ValueError as error:
            assert "watchdog.toml" in str(error)

    slip()
