"""The fixed markers in a tool's result. Programs read these and not the words beside them, so none is translated."""

import re

ERROR = "Error: "  # starts the result of a call that failed
TESTS_PASSED = "OK: "  # starts the last line of a report of tests
TESTS_FAILED = "FAILED: "

_EXIT_STATUS = re.compile(r"^Exit status (-?[0-9]+)\.\Z", re.MULTILINE)


def is_error(result: str) -> bool:
    """Say whether a result reports that its call failed."""
    return result.startswith(ERROR)


def reports_passing_tests(result: str) -> bool:
    """Say whether a result of `run_tests` reports that some tests ran and none failed."""
    return result.splitlines()[-1].startswith(TESTS_PASSED) if result else False


def with_exit_status(output: str, status: int) -> str:
    """Make the result of a shell command: its output, and then a line with its exit status."""
    return f"{output}\nExit status {status}.".lstrip("\n")


def exit_status(result: str) -> int | None:
    """Return the exit status at the end of a shell command's result, or None if the command did not run."""
    found = _EXIT_STATUS.search(result)
    return int(found[1]) if found else None


def result_heading(tool: str) -> str:
    """Return the line that starts a result in the text protocol, where results come as the user's messages."""
    return f"Result of {tool}:\n"
