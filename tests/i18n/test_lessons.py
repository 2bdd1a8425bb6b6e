"""Each notebook gives the same verdicts in a made-up language, so no judge or stand-in reads the kit's wording."""

import json

import pytest

from bethemodel.lessons import copies
from tests.i18n.pseudo import WORDS
from tests.lessons.harness import run_cell

LESSONS = [source for source in copies.sources() if source.stem[:2].isdecimal() and source.stem[:2] != "00"]


def stored_verdict(cell):
    stored = [output.get("metadata", {}).get("bethemodel", {}) for output in cell["outputs"]]
    return next((facts for facts in stored if "code" in facts), None)


@pytest.mark.parametrize("source", LESSONS, ids=lambda source: source.stem)
def test_the_reference_run_has_the_same_verdicts(source, desk, pseudo_language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BETHEMODEL_DIR", str(tmp_path))
    names = {"test_desk": desk, "display": print}
    compared = 0
    for cell in json.loads(source.read_bytes())["cells"]:
        if cell["cell_type"] != "code":
            continue
        value = run_cell("".join(cell["source"]).replace("bethemodel.start()", "test_desk"), names)
        repr(value)
        if expected := stored_verdict(cell):
            assert (value.status, value.code) == (expected["status"], expected["code"]), value
            assert any(word in value.message for word in WORDS), f"This is not translated: {value}"
            compared += 1
    assert compared >= sum(not exercise.retired for exercise in names["lesson"].EXERCISES.values()) - 1
