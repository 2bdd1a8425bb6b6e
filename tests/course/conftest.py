import pytest

from bethemodel.lessons import scaffold


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The learner's folder of lessons. Commands run beside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BETHEMODEL_DIR", str(tmp_path / "私の lessons"))
    return tmp_path / "私の lessons"


@pytest.fixture
def course(tmp_path):
    """A course with the lessons 101_stale_read and 102_古い値."""
    course = tmp_path / "港 course"
    scaffold.write_lesson("stale read", course)
    scaffold.write_lesson("古い値", course)
    return course
