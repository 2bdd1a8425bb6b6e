"""For lessons that start real processes."""

import itertools

import psutil
import pytest

from tests.lessons.harness import SEEDS

ONE_SEED = pytest.mark.parametrize("notebook", SEEDS[:1], indirect=True)


def over_seeds(names, cases):
    """Each case starts real processes, so the cases share the seeds out."""
    rows = [(seed, *case) for seed, case in zip(itertools.cycle(SEEDS), cases)]
    return pytest.mark.parametrize(("notebook", *names.split()), rows, indirect=["notebook"])


def running_children():
    return [each for each in psutil.Process().children() if each.status() != "zombie" and "-P" in each.cmdline()]
