"""`--course` on `copy`, `lab` and `reset`, and what the learner's map then shows."""

import json
import os
import shutil
from urllib.parse import quote

import nbformat
import pytest
from nbclient import NotebookClient

from bethemodel.lessons import copies
from bethemodel.lessons.course import overview
from tests.course.commands import contents, edit, run
from tests.lab_server import LabServer

NOTEBOOK = "101_stale_read.ipynb"
ON_THE_MAP = "101. Stale read (10 min): 0 of 1 passed"
OTHERS = ["102. 古い値 (10 min): 0 of 1 passed", "1. Hello ("]


def test_a_learner_gets_notebooks_modules_and_data_and_nothing_else(course, folder):
    for name in ["data/港.bin", ".env", "progress.json", ".ipynb_checkpoints/a.ipynb", "instructor/answers.txt"]:
        (course / "notebooks" / name).parent.mkdir(exist_ok=True)
        (course / "notebooks" / name).write_bytes(b"\xff\r\n")
    assert run("copy", "--course", course).exit_code == 0
    names = {path.relative_to(folder).as_posix() for path in contents(folder)}
    names -= {source.name for source in copies.sources()}
    assert names == {NOTEBOOK, "stale_read.py", "102_古い値.ipynb", "古い値.py", "data/港.bin", "course-files.json"}
    assert (folder / "data/港.bin").read_bytes() == b"\xff\r\n"
    assert "SOLUTION" not in (folder / NOTEBOOK).read_text(encoding="utf-8")
    assert f'href="{quote("102_古い値.ipynb")}"' in overview().html
    assert run("copy", "--course", course, "--instructor").exit_code == 0
    assert (folder / "answers.txt").exists()


def test_the_folder_works_in_a_plain_kernel_after_it_has_moved_and_the_course_has_gone(course, folder, monkeypatch):
    run("copy", "--course", course)
    shutil.rmtree(course)
    moved = folder.rename(folder.with_name("moved"))
    notebook = nbformat.read(moved / "102_古い値.ipynb", as_version=4)
    learner = "from 古い値 import stand_in\nanswering = bethemodel.lessons.stand_in.standing_in(desk, stand_in)"
    notebook.cells[1].source += f"\nimport bethemodel.lessons.stand_in\n{learner}\nanswering.__enter__()"
    monkeypatch.delenv("BETHEMODEL_DIR")
    variables = os.environ | {"IPYTHONDIR": str(moved / ".ipython")}
    NotebookClient(notebook, timeout=120).execute(env=variables, cwd=moved)
    monkeypatch.chdir(moved)
    assert repr(overview()).splitlines()[:2] == [ON_THE_MAP, "102. 古い値 (10 min): 1 of 1 passed"]


def test_the_launcher_opens_the_courses_first_lesson(course, tmp_path):
    (course / "notebooks" / NOTEBOOK).unlink()
    with LabServer(tmp_path, "--course", course.name) as server:
        assert server.path == f"/lab/tree/{quote('102_古い値.ipynb')}"
        assert server.api("GET", "contents/古い値.py").status_code == 200


def test_a_correction_reaches_untouched_files_and_never_an_edit(course, folder):
    run("copy", "--course", course)
    edit(folder / NOTEBOOK, "Predict", "I predict")
    assert NOTEBOOK not in run("copy", "--course", course).output
    edit(course / "notebooks/stale_read.py", "What the model has read is", "All is")
    edit(course / "notebooks" / NOTEBOOK, "Predict", "Guess")
    result = run("copy", "--course", course.rename(course.with_name("second edition")))
    assert (result.exit_code, f"Kept your own {folder / NOTEBOOK}" in result.output) == (0, True)
    assert "I predict" in (folder / NOTEBOOK).read_text(encoding="utf-8")
    assert "All is what the file holds." in overview().html


def test_a_learners_own_file_with_the_same_name_is_never_replaced(course, folder):
    folder.mkdir()
    (folder / "stale_read.py").write_text("mine = 1", encoding="utf-8")
    for _attempt in range(2):
        assert "Kept your own" in run("copy", "--course", course).output
    assert (folder / "stale_read.py").read_text(encoding="utf-8") == "mine = 1"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(course, folder, encoding):
    expected = copies.learner_copy(course / "notebooks" / NOTEBOOK)
    notebook = json.loads((course / "notebooks" / NOTEBOOK).read_bytes())
    notebook["cells"][3]["source"] = "".join(notebook["cells"][3]["source"]).replace("\n", "\r\n")
    (course / "notebooks" / NOTEBOOK).write_text(json.dumps(notebook, indent=1), encoding=encoding, newline="\r\n")
    module = course / "notebooks/stale_read.py"
    module.write_text(module.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert run("copy", "--course", course).exit_code == 0
    assert (folder / NOTEBOOK).read_text(encoding="utf-8") == expected
    assert ON_THE_MAP in repr(overview())


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        (NOTEBOOK, '\n  "bethemodel": {', '\n  "other": {', "lacks an entry"),
        (NOTEBOOK, '"minutes": 10', '"minutes": "<ten>"', "minutes must be a whole number"),
        (NOTEBOOK, '"minutes": 10', '"minutes": 0', "1 or more"),
        (NOTEBOOK, '"module"', '"modul"', 'needs both "module"'),
        (NOTEBOOK, '"format": 1', '"format": 2', "Upgrade"),
        (NOTEBOOK, '"module": "stale_read"', '"module": "absent"', "No module named 'absent'"),
        ("stale_read.py", "import re\n", "import re\n1 / 0\n", "stale_read.py, line 4: ZeroDivisionError"),
        ("stale_read.py", "import re\n", "import re(\n", "stale_read.py, line 3"),
        ("stale_read.py", "import re\n", "raise SystemExit\n", "SystemExit"),
        ("stale_read.py", "class Lesson", "class Other", "class called Lesson"),
        ("stale_read.py", '"101_stale_read"', '"01_hello"', 'NAME must be "101_stale_read"'),
        ("stale_read.py", "MISCONCEPTION", "BELIEF", "MISCONCEPTION"),
        ("stale_read.py", '{"add": ', '{"other": 1, "add": ', "EXERCISES"),
    ],
)
def test_a_broken_lesson_is_named_by_the_command_and_the_map(course, file, old, new, says):
    edit(course / "notebooks" / file, old, new)
    result = run("copy", "--course", course)
    assert result.exit_code == 1
    for text in (result.stderr, repr(overview()).splitlines()[0]):
        assert NOTEBOOK in text and says in text
    assert all(line in repr(overview()) for line in OTHERS)
    assert "<ten>" not in overview().html


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("01_hello.ipynb", b'{"cells": [], "metadata": {}}', "kit's own notebooks"),
        ("random.py", b"", "would hide"),
        ("openai/__init__.py", b"", "would hide"),
        ("cut.ipynb", b'{"cells": [', "not valid JSON"),
        ("list.ipynb", b'{"cells": [1], "metadata": {}}', "cells[0]"),
        ("sjis.ipynb", '{"港": 1}'.encode("cp932"), "not UTF-8"),
        ("open.ipynb", b'{"cells": [{"cell_type": "code", "source": "### BEGIN SOLUTION"}], "metadata": {}}', "pair"),
    ],
)
def test_a_file_that_would_do_harm_is_named_and_left_out(course, folder, name, content, says):
    path = course / "notebooks" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    result = run("copy", "--course", course)
    assert (result.exit_code, str(path) in result.stderr, says in result.stderr) == (1, True, True)
    assert content not in contents(folder).values()
    assert all(line in repr(overview()) for line in [ON_THE_MAP, *OTHERS])


def test_a_notebook_that_is_no_lesson_is_copied_in_silence(course, folder):
    handout = {"cells": [], "metadata": {"bethemodel": {"format": 1}, "widgets": {"state": "the author's desk"}}}
    (course / "notebooks/reading.ipynb").write_text(json.dumps(handout), encoding="utf-8")
    assert run("copy", "--course", course).exit_code == 0
    assert json.loads((folder / "reading.ipynb").read_bytes())["metadata"] == {"bethemodel": {"format": 1}}
    assert "reading" not in repr(overview())


@pytest.mark.parametrize(("text", "says"), [('{"format": 2}', "Upgrade"), ("{", "not valid JSON")])
def test_a_record_that_cannot_be_read_is_named_and_left_alone(course, folder, text, says):
    run("copy", "--course", course)
    (folder / "course-files.json").write_text(text, encoding="utf-8")
    for output in (run("copy", "--course", course).output, repr(overview())):
        assert "course-files.json" in output and says in output
    assert "1. Hello (" in repr(overview())
    assert (folder / "course-files.json").read_text(encoding="utf-8") == text


@pytest.mark.parametrize("command", [["copy"], ["lab"], ["reset", "101"]])
def test_a_wrong_folder_changes_nothing(course, folder, command):
    before = contents(course)
    assert "no folder" in run(*command, "--course", "absent").output
    assert "not a course" in run(*command, "--course", course / "tests").output
    assert "own notebooks" in run(*command, "--course", course, "--dir", course / "notebooks").output
    assert (contents(course), folder.exists()) == (before, False)


def test_reset_restores_a_notebook_and_its_module_and_keeps_only_real_edits(course, folder):
    run("copy", "--course", course)
    (folder / NOTEBOOK).write_text("Mine.", encoding="utf-8")
    edit(course / "notebooks/stale_read.py", "What the model has read is", "All is")
    assert "add --course" in run("reset", "101").output
    assert run("reset", "101", "--course", course).exit_code == 0
    assert [path.read_bytes() for path in folder.glob("*-edited-*")] == [b"Mine."]
    assert "All is what the file holds." in overview().html
    assert repr(overview()).count("101. Stale read") == 1


def test_a_short_name_that_fits_two_lessons_is_not_guessed(course):
    shutil.copy(course / "notebooks" / NOTEBOOK, course / "notebooks/01_mine.ipynb")
    result = run("reset", "1", "--course", course)
    assert (result.exit_code, "01_hello, 01_mine" in result.output) == (2, True)


@pytest.mark.parametrize(
    "path", ["./01_hello.ipynb", "01_hello.ipynb", "other/hello.ipynb", "私の lessons/hello.ipynb"]
)
def test_reset_of_a_path_never_changes_another_file(folder, tmp_path, path):
    run("copy")
    for file in (tmp_path / path, folder / "01_hello.ipynb"):
        file.parent.mkdir(exist_ok=True)
        file.write_text("Mine.", encoding="utf-8")
    before = contents(tmp_path)
    assert run("reset", path).exit_code == 2
    assert contents(tmp_path) == before
    assert run("reset", folder / "01_hello.ipynb").exit_code == 0
    assert (folder / "01_hello-edited-1.ipynb").read_bytes() == b"Mine."
