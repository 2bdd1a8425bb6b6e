from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.supervise.times import seconds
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
    assert seconds(value) == 90


@pytest.mark.parametrize("value", [True, -1, "-5m", "1,5m", "1:30", "1m30", "", "m", float("nan"), 10**400, [1]])
def test_doubtful_durations(value):
    with pytest.raises(ValueError, match="not a duration"):
        seconds(value)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"5m"', "“5m”", 5, "curly quotes"),
        ('"5m"', "5m", 5, "needs quotes"),
        ('"5m"', "1,5", 5, "decimal point"),
        ('"5m"', '"soon"', 5, "not a duration"),
        ('"5m"', "0", 5, "more than zero"),
        ("stall =", "stall\xa0=", 5, "special space"),
        ("stall =", "stall:", 5, "colon"),
        ("stall =", "stal =", 5, "Did you mean stall?"),
        ("stall =", "timeout =", 5, "Did you mean stall?"),
        ("stall =", "file =", 5, "twice"),
        ("logs/new", r"logs\new", 4, "backslash"),
        ("logs/new", r"C:\Users\me", 4, "backslash"),
        ('stall = "5m"', "", 2, "needs stall"),
        ('file = "logs/new.log"', "", 2, "where its progress shows"),
        ("file =", "sqlite =", 4, "needs a table"),
        ("[jobs.crawl]", "[job.crawl]", 2, "Did you mean jobs?"),
        ("[jobs.crawl]", "[[jobs]]", 2, "[jobs.crawler]"),
        ("[jobs.crawl]", "[jobs.my crawl]", 2, "name in quotes"),
        ("# 夜間", "format = 2", 1, "Upgrade"),
        ("# 夜間", "```toml", 1, "Markdown fence"),
        ("# 夜間", GOOD.replace("jobs.crawl", "jobs.other"), 8, "this record too"),
    ],
)
def test_mistakes_get_a_line_and_a_cause(cli, old, new, line, cause):
    result = cli("watchdog", "-c", str(saved(GOOD.replace(old, new))))
    assert result.exit_code == 2
    assert f"watchdog.toml, line {line}: " in result.stderr
    assert cause in result.stderr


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
