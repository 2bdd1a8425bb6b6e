"""The job of the first two plays: a test that wants a new fare, and three tools whose steps are short to type."""

import json
import random
from dataclasses import dataclass, field

from bethemodel.agent import Tool
from bethemodel.i18n import _, translated_docstring
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.agent_loop.world import TEST_PASSED, Port, Project

_TEST_SOURCE = """\
import sys
from pathlib import Path

if Path("fare.txt").read_text().strip() != "{fare}":
    sys.exit({failure})
print("{success}")
"""


@dataclass
class FareJob(Project):
    """A project whose fare the model can learn only from the test's report. No tool needs the user's approval."""

    reports: list[str] = field(default_factory=list, init=False)  # one for each time that the agent ran the test
    test_passes: bool = field(default=False, init=False)

    def capture(self) -> None:
        self.test_passes = self.passes_now()

    def tools(self) -> list[Tool]:
        """Make the agent's tools."""

        @translated_docstring
        def run_tests() -> str:
            """Run the project's test."""
            _status, output = self.run_test()
            self.reports.append(output.strip())
            return self.reports[-1]

        @translated_docstring
        def set_fare(pence: int) -> None:
            """Write the fare to fare.txt."""
            self.workspace.write_file("fare.txt", f"{pence}\n")

        @translated_docstring
        def finish() -> None:
            """End the task."""

        return [Tool(run_tests), Tool(set_fare), Tool(finish, final=True)]


def new_fare_job(rng: random.Random, port: Port) -> FareJob:
    """Write a test that fails until fare.txt holds a fare that is drawn for this play."""
    fare = rng.randrange(205, 995)
    failure = _("FAILED: the fare should be {fare} pence.").format(fare=fare)
    source = _TEST_SOURCE.format(fare=fare, failure=json.dumps(failure, ensure_ascii=False), success=TEST_PASSED)
    harbour.replace_files(port.workspace, {"test.py": source, "fare.txt": "200\n"})
    return FareJob(port.workspace, source)
