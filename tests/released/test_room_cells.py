"""The room cells of the released lessons still run. `test_notebooks.py` runs them only with the room switched off."""

from pathlib import Path

import pytest

from tests.released.run_cells import read_cells
from tests.room import lesson_variants

NOTEBOOKS = Path(__file__).parent / "0.1.0/notebooks"


@pytest.fixture
def open_room(desk, monkeypatch):
    """Runs the cells that the released slides name, and opens the room to this machine alone."""
    monkeypatch.setenv("BETHEMODEL_SEED", "1")

    def run(name, first):
        cells = lesson_variants.Cells([code for code, _outcome in read_cells(NOTEBOOKS / f"{name}.txt")], desk)
        cells.run(first)
        cells.run("with_a_room = False", edit=('host="0.0.0.0") if with_a_room', "port=0) if True"))
        return cells, lambda: cells.run("room.relay()")

    return run


def test_lesson_4(open_room):
    lesson_variants.assert_strangers_are_not_caught_remembering(*open_room("04_stateless_history", "def send"))


def test_lesson_7(open_room, capsys):
    lesson_variants.assert_a_stranger_finishes_from_a_summary(*open_room("07_compaction", "small_window()"), capsys)


def test_lesson_12(open_room, capsys):
    lesson_variants.assert_strangers_pass_both_files_to_the_parent(*open_room("12_subagents", "ROLES = "), capsys)
