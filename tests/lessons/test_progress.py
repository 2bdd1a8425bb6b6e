import json
import re

import pytest
from click.testing import CliRunner

from bethemodel.cli.reset import reset
from bethemodel.lessons import copies, course, hello, progress
from bethemodel.lessons.catalogue import LESSONS
from tests.lessons.harness import assert_verdict, play
from tests.support import HELLO


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_DIR", str(tmp_path))
    return tmp_path


def rename(desk, watch=False):
    lesson = hello.Lesson(desk, 1)
    ask = desk.client().chat.completions.create
    if watch:
        lesson.watch("rename", pause=0)
        with lesson.play("rename"):
            ask(model="giant", messages=HELLO)
    else:
        play(desk, lesson, "rename", lambda: ask(model="giant", messages=HELLO))
    return lesson.check("rename")


def test_a_pass_is_kept_but_not_the_stand_ins(desk, folder):
    assert_verdict(rename(desk, watch=True), "passed", "model_renamed")
    assert "1. Hello (15 min): 0 of 4 passed" in repr(course.overview())
    rename(desk)
    assert json.loads((folder / "progress.json").read_bytes()) == {"format": 1, "passed": {"01_hello": ["rename"]}}
    assert "1. Hello (15 min): 1 of 4 passed" in repr(course.overview())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_and_keeps_what_it_does_not_know(folder, encoding):
    (folder / "progress.json").write_text('{"format": 1,\r\n"passed": {"99_later": ["x"]}}', encoding=encoding)
    progress.record("01_hello", "hello")
    assert progress.load() == {"99_later": ["x"], "01_hello": ["hello"]}


@pytest.mark.parametrize(
    ("text", "says"),
    [('{"format": 2}', "Upgrade"), ('{"format": 1, "pas', "not valid JSON"), ("[]", "must be an object")],
)
def test_a_file_that_cannot_be_read_is_explained_and_left_alone(desk, folder, text, says):
    (folder / "progress.json").write_text(text, encoding="utf-8")
    assert_verdict(rename(desk), "passed", "model_renamed", says)
    assert_verdict(course.check_setup(desk), "not yet", "progress_not_saved", says)
    assert says in repr(course.overview())
    assert (folder / "progress.json").read_text(encoding="utf-8") == text


def test_the_setup_check_shows_an_error_from_the_desk(desk):
    desk.context_window = 1
    assert_verdict(course.check_setup(desk), "not yet", "desk_error", 400)


def test_the_map_has_every_lesson_with_the_minutes_that_its_notebook_states():
    numbered = [source for source in copies.sources() if re.match(r"(?!00)\d\d_", source.name)]
    assert [lesson.NAME for lesson in LESSONS] == [source.stem for source in numbered]
    for source in numbered:
        notebook = json.loads(source.read_bytes())
        assert f"{notebook['metadata']['bethemodel']['minutes']} minutes" in "".join(notebook["cells"][0]["source"])


def test_the_setup_check_needs_a_working_desk(desk):
    assert_verdict(course.check_setup(desk), "passed", "setup_works")
    desk.stop()
    assert_verdict(course.check_setup(desk), "not yet", "desk_unreachable")


@pytest.mark.parametrize("name", ["1", "01", "hello", "01_hello.ipynb"])
def test_reset_restores_a_lesson_and_keeps_every_edited_copy(folder, name):
    target = folder / "01_hello.ipynb"
    for edit in ("first", "second"):
        target.write_text(edit, encoding="utf-8")
        assert CliRunner().invoke(reset, [name]).exit_code == 0
    CliRunner().invoke(reset, [name])
    assert target.read_text(encoding="utf-8") == copies.learner_copy(copies.find("1"))
    assert [kept.read_text(encoding="utf-8") for kept in sorted(folder.glob("*-edited-*"))] == ["first", "second"]


def test_reset_lists_the_lessons_for_a_wrong_name():
    result = CliRunner().invoke(reset, ["99"])
    assert (result.exit_code, "01_hello" in result.output) == (2, True)
