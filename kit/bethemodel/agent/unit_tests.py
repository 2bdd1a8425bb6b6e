"""Running a workspace's unit tests in a new process, for the `run_tests` tool."""

import json
import re
import sys
from pathlib import Path

from bethemodel.agent import processes
from bethemodel.agent.listing import Listing, with_skipped_note
from bethemodel.agent.results import TESTS_FAILED, TESTS_PASSED
from bethemodel.i18n import _

_RUNNER = Path(__file__).with_name("unit_test_runner.py")
_MEMORY_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+>")


def run_unit_tests(listing: Listing, folder: Path, timeout: float) -> str:
    """Run the tests among these files, and return a report. Its last line says whether they passed."""
    test_files = [name for name in listing.files if Path(name).match("test*.py") or Path(name).match("*_test.py")]
    # -P keeps the runner's folder off sys.path, so that the agent's modules cannot hide the project's.
    command = [sys.executable, "-P", str(_RUNNER), json.dumps(_runner_messages()), *test_files]
    status, output = processes.run(command, folder, timeout)
    report = _make_repeatable(output, folder)
    if status != 0 or not report:
        last_line = TESTS_FAILED + _("the tests ended early, with exit status {status}.").format(status=status)
        report += "\n" + last_line
    return (with_skipped_note("", listing.unreadable_folders) + "\n" + report).lstrip("\n")


def _runner_messages() -> dict[str, str]:
    """Return the runner's sentences. It imports nothing of the kit's, so they are translated here."""
    counts = _("{run} run, {failed} failed.")
    return {
        "passed": TESTS_PASSED + counts,
        "failed": TESTS_FAILED + counts,
        "incomplete": _(
            "{run} run, {failed} failed, {not_run} not run. "
            "Only plain methods of unittest.TestCase classes, in files named test*.py, are run."
        ),
        "no_tests": _("No tests ran. They are unittest.TestCase classes, in files named test*.py."),
        "unexpected_success": _("It passed, but is marked as an expected failure."),
    }


def _make_repeatable(output: str, folder: Path) -> str:
    """Take out the folder's path and memory addresses, so that the same failure reads the same in every run."""
    escaped_path = repr(str(folder))[1:-1]  # as an error quotes it, with Windows' backslashes doubled
    output = output.replace(escaped_path, ".").replace(str(folder), ".")
    return _MEMORY_ADDRESS.sub(">", output)
