import nbformat
import pytest

from bethemodel.lessons import copies


@pytest.mark.parametrize("source", copies.sources(instructor=True), ids=lambda path: path.stem)
def test_the_learners_copy_has_no_solution_or_output(source):
    text = copies.learner_copy(source)
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert code
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert not any(giveaway in text for giveaway in ("SOLUTION", "STARTER", "pause=0", "standing_in"))
    assert notebook.metadata.bethemodel.format == 1


def test_a_starter_replaces_its_solution():
    block = ["### BEGIN SOLUTION", "return 1", "### STARTER", "# return ...  # yours", "### END SOLUTION"]
    code = "\n    ".join(["def f():", *block]) + "\nf()"
    assert copies.without_solutions(code) == "def f():\n    return ...  # yours\nf()"


def test_an_unclosed_solution_is_not_handed_out():
    with pytest.raises(ValueError, match="pair up"):
        copies.without_solutions("### BEGIN SOLUTION\nx = 1")


def test_edits_are_never_overwritten(tmp_path):
    first, second, *_ = copies.copy_missing(tmp_path / "港 lessons")
    first.write_text("mine", encoding="utf-8")
    second.unlink()
    assert copies.copy_missing(first.parent) == [second]
    assert first.read_text(encoding="utf-8") == "mine"
