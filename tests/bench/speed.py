"""The speed benchmark: `python -m tests.bench.speed [ROUNDS]`. Each figure is a ratio within this one run."""

import os
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from bethemodel.slides.build import find_chromium
from tests.bench import footprint, launching, painting
from tests.lab_server import LabServer


def report(rows, unit="ms"):
    for name, ours, reference, target in rows:
        ratio = ours / reference
        verdict = "" if target is None else f"at most {target}: {'met' if ratio <= target else 'MISSED'}"
        print(f"| {name} | {ours:,.0f} {unit} | {reference:,.0f} {unit} | {ratio:.2f} | {verdict} |", flush=True)


def main(rounds):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(BETHEMODEL_HOME=scratch, BETHEMODEL_PORT="0")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would be timed with the compiler's work
        os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
        with LabServer(Path(scratch)) as server, sync_playwright() as playwright:
            report(painting.measure(playwright.chromium.launch(executable_path=find_chromium()), server, rounds))
        with sync_playwright() as playwright:
            report(launching.measure(playwright.chromium.launch(executable_path=find_chromium()), rounds))
        report(footprint.starting(rounds))
        report([("A kernel's memory after lesson 1 / with a client", *footprint.kernel_memory(), 2.2)], unit="MB")
        grown, size = footprint.memory()
        print(f"Memory after 500 turns, the last of {size:.2f} MB: {grown:.0f} MB above idle (at most 100)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 9)
