"""A ledger that is damaged, merged, reformatted or large, and checks that cannot finish."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from bethemodel.supervise.claims import Command, File, Ledger, Text
from tests.support import python_calls

COMMAND = [sys.executable, "-m", "bethemodel"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="Uses signals, named pipes or /dev/full.")


@pytest.fixture
def ledger():
    Path("here").touch()
    ledger = Ledger("claims.jsonl")
    ledger.add("It is here", File("here"))
    return ledger


def verdicts(report):
    return [(claim.id, claim.text, claim.verdict) for claim in report.claims]


def test_a_damaged_line_is_never_a_success(ledger, cli):
    ledger.add("It is there", File("there"))
    ledger.path.write_bytes(ledger.path.read_bytes()[:-20])
    for command in ("check", "report"):
        result = cli("claims", command)
        assert (result.exit_code, "Of all claims" in result.stdout, "counted: 2." in result.stdout) == (3, False, True)
    assert cli("claims", "check", "1").exit_code == 0


@pytest.mark.parametrize("indent", [2, "\t"])
def test_a_ledger_that_an_editor_has_indented(ledger, indent):
    before = ledger.check()
    entries = map(json.loads, ledger.path.read_bytes().splitlines())
    ledger.path.write_bytes("\r\n".join(json.dumps(entry, indent=indent) for entry in entries).encode())
    second = ledger.add("Another", File("here"))
    assert (ledger.report().claims, ledger.report().damaged, second.id) == ((*before.claims, second), (), 2)


@pytest.mark.parametrize("options", [["--union"], []], ids=["both sides kept", "conflict left"])
def test_a_ledger_that_git_has_merged_keeps_each_claim_with_its_own_verdict(ledger, missing, options):
    if not shutil.which("git"):
        missing("This needs Git.")
    shutil.copy(ledger.path, "base.jsonl")
    theirs = Ledger(shutil.copy(ledger.path, "theirs.jsonl"))
    theirs.add("Theirs", File("here"))
    theirs.check()
    Path("here").unlink()
    ledger.add("Ours", File("there"))
    ledger.check()
    subprocess.run(["git", "merge-file", *options, ledger.path, "base.jsonl", theirs.path])
    report = ledger.report()
    assert verdicts(report) == [(1, "It is here", "false"), (2, "Ours", "false"), (2, "Theirs", "true")]
    assert "several claims share, as after a merge: 2." in str(report)
    assert len(report.damaged) == (0 if options else 3)
    assert verdicts(ledger.check(only=[2]))[2] == (2, "Theirs", "false")
    assert ledger.add("Next", File("here")).id == 3


def test_an_old_verdict_that_fits_two_claims_is_given_to_neither(ledger):
    first = json.loads(ledger.path.read_bytes())
    verdict = {"ledger": 1, "id": 1, "verdict": "true", "reason": "", "checked": 5}
    entries = [first, first, first | {"filed": 1, "text": "Theirs"}, verdict]
    ledger.path.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="utf-8")
    assert verdicts(ledger.report()) == [(1, "It is here", "unchecked"), (1, "Theirs", "unchecked")]
    assert ledger.report().damaged == (4,)


def test_filing_a_claim_costs_the_same_however_many_there_are(ledger):
    def add():
        return Ledger(ledger.path).add("Another", File("here"))

    early = python_calls(add)
    for _number in range(100):
        add()
    assert python_calls(add) <= 1.2 * early


def test_a_large_file_is_searched_in_little_memory(ledger):
    with Path("app.log").open("wb") as log:
        log.writelines([b"All is well.\r\n" * 100_000] * 30)
        log.write(b"ERROR")
    ledger.add("The log is clean", Text("app.log", ".\nERROR", absent=True))
    tracemalloc.start()
    report = ledger.check()
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (report.claims[1].verdict, peak < 15_000_000) == ("false", True)


@pytest.mark.parametrize("shift", range(7))
def test_text_is_found_where_two_pieces_of_a_file_meet(ledger, shift):
    Path("app.log").write_bytes(b"." * (2**20 - shift) + "港\r\nx.".encode())
    ledger.add("It says so", Text("app.log", "港\nx"))
    assert ledger.check().claims[1].verdict == "true"


def test_a_reason_says_what_to_do_about_a_status_or_a_variable(ledger, cli, monkeypatch):
    monkeypatch.setenv("SITE_DIR", "site")
    ledger.add("Like make", Command([sys.executable, "-c", "exit(2)"]))
    ledger.add("Needs it", Command([sys.executable, "-c", "import os; exit('SITE_DIR' not in os.environ)"]))
    cli("claims", "add", "Like make", "--false-status", "2", "--", sys.executable, "-c", "exit(2)")
    _first, like_make, needs_it, mended = ledger.check().claims
    assert (like_make.verdict, "--false-status 2" in like_make.reason) == ("unchecked", True)
    assert "only basic environment variables" in needs_it.reason
    assert mended.verdict == "false"
    assert ledger.path.read_bytes().count(b"false_status") == 1


def test_a_claims_text_cannot_pose_as_another_claim(ledger):
    ledger.add("x\n  9  true       \x1b[2JAll is done\u202e", File("there"))
    assert "\n" + " " * 18 + r"9  true       \x1b[2JAll is done\u202e" in str(ledger.report())


@linux
def test_a_named_pipe_is_not_waited_for(ledger):
    os.mkfifo("pipe")
    ledger.add("It says so", Text("pipe", "so"))
    assert ledger.check().claims[1].verdict == "unchecked"


@linux
def test_ctrl_c_is_not_a_false_claim(ledger, until):
    ledger.add("It ends", Command(["sh", "-c", "touch started; sleep 100"], timeout=100))
    with subprocess.Popen(
        [*COMMAND, "claims", "check"], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as check:
        until(Path("started").exists)
        check.send_signal(signal.SIGINT)
    assert check.returncode == 130


@linux
def test_output_that_cannot_be_written_is_not_a_false_claim(ledger):
    with Path("/dev/full").open("wb") as full:
        ran = subprocess.run([*COMMAND, "claims", "check"], stdout=full, stderr=subprocess.PIPE, encoding="utf-8")
    assert ran.returncode not in (0, 1)
    assert ("No space left" in ran.stderr, "Traceback" in ran.stderr) == (True, False)


def test_a_job_whose_end_cannot_be_recorded_gets_one_line_and_keeps_its_status():
    Path("watchdog.toml").write_text('[jobs.a]\nrecord = "a.json"\nfile = "a.log"\nstall = 9', encoding="utf-8")
    job = """
import os, time
while not os.path.exists("a.json"):
    time.sleep(0.01)
os.remove("a.json")
os.mkdir("a.json")
exit(7)"""
    command = [*COMMAND, "watchdog", "run", "a", "--", sys.executable, "-c", job]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (ran.returncode, "could not be written" in ran.stderr, "Traceback" in ran.stderr) == (7, True, False)
