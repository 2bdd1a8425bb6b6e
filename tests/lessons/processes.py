"""Helpers for the tests of lessons that start real processes."""

import itertools

import psutil
import pytest

from tests.lessons.harness import SEEDS

ONE_SEED = pytest.mark.parametrize("notebook", SEEDS[:1], indirect=True)


def over_seeds(names, cases):
    """Parametrise a test so that each case runs with one of the seeds. Processes are too slow to run each with all."""
    rows = [(seed, *case) for seed, case in zip(itertools.cycle(SEEDS), cases)]
    return pytest.mark.parametrize(("notebook", *names.split()), rows, indirect=["notebook"])


def running_children():
    """Return the lessons' child processes that are still alive. They are the ones that run with Python's -P."""
    return [each for each in psutil.Process().children() if each.status() != "zombie" and "-P" in each.cmdline()]
