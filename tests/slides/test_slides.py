import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bethemodel.cli.slides import slides
from bethemodel.lessons.catalogue import LESSONS
from bethemodel.slides import build
from bethemodel.slides.decks import Library

LIBRARY = Library()


def test_every_lesson_has_a_deck_and_every_route_is_made_of_decks():
    assert {lesson.NAME for lesson in LESSONS} <= LIBRARY.decks.keys()
    assert {deck for route in LIBRARY.routes.values() for deck in route} <= LIBRARY.decks.keys()


@pytest.mark.parametrize("name", LIBRARY.decks)
def test_every_slide_has_notes_and_no_bullets(name):
    prose = re.sub(r"(?ms)^```(?!\{notes\}).+?^```$|(?<=^```\{notes\}).+?^```$", "", LIBRARY.markdown(name))
    pages = re.split(r"(?m)^##? ", prose)[1:]
    assert pages
    assert [page.count("```{notes}") for page in pages] == [1] * len(pages)
    assert not re.search(r"(?m)^\s*[-*] ", prose)


def build_deck(markdown, folder):
    (folder / "old.md").write_text(markdown, encoding="utf-8")
    library = Library()
    build.build([library.add_file(folder / "old.md")], folder / "built", library)


def test_a_slide_that_has_drifted_from_its_notebook_fails_the_build(tmp_path):
    with pytest.raises(build.SlidesError, match="No code cell of 01_hello holds 'no such code'") as error:
        build_deck("# Old\n\n```{cell} 01_hello | no such code\n```\n", tmp_path)
    assert str(error.value).startswith(f"{tmp_path / 'old.md'}:3:")


def test_a_figure_that_no_verdict_has_fails_the_build(tmp_path):
    with pytest.raises(build.SlidesError, match=r"old\.md:3.*01_hello.*no_such_figure"):
        build_deck("# Old\n\n{figure}`01_hello | lesson.check | no_such_figure`\n", tmp_path)


def test_the_index_links_to_each_deck_in_the_instructors_language(tmp_path, pseudo_language):
    build.build(["opening"], tmp_path)
    index = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert 'href="opening.html"' in index
    assert "speaker view" not in index


@pytest.mark.skipif(os.name != "posix", reason="Windows has no order to end that a program can catch.")
def test_a_show_that_is_told_to_end_removes_its_pages(tmp_path):
    command = [sys.executable, "-u", "-m", "bethemodel", "slides", "1", "--no-browser"]
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=variables) as process:
        try:
            assert process.stdout.readline().startswith("The slides are at")
            assert list(tmp_path.glob("*/index.html"))
        finally:
            process.terminate()
        assert process.wait(30) == 0
    assert not list(tmp_path.glob("*/index.html"))


def test_a_wrong_name_lists_the_decks():
    assert [LIBRARY.find(name) for name in ("1", "hello", "01_hello.md")] == ["01_hello"] * 3
    result = CliRunner().invoke(slides, ["nonsense"])
    assert (result.exit_code, "90-minutes" in result.output) == (2, True)


@pytest.mark.browser
def test_a_pdf_has_a_page_for_each_slide(tmp_path, missing):
    if not build.find_chromium():
        missing("Chromium is not on PATH, and BETHEMODEL_CHROMIUM does not name it.")
    subprocess.run(
        [sys.executable, "-m", "bethemodel", "slides", "1", "--pdf"], cwd=tmp_path, env=os.environ, check=True
    )
    pages = re.findall(rb"/Type /Page\b", Path(tmp_path, "01_hello.pdf").read_bytes())
    assert len(pages) == LIBRARY.markdown("01_hello").count("```{notes}")


def test_a_browser_that_cannot_be_run_is_named_and_an_earlier_pdf_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_CHROMIUM", str(tmp_path / "no-such-browser"))
    pdf = tmp_path / "deck.pdf"
    pdf.write_bytes(b"earlier")
    with pytest.raises(build.SlidesError, match="no-such-browser"):
        build.export_pdf(tmp_path / "deck.html", pdf)
    assert pdf.read_bytes() == b"earlier"


def test_the_guide_gives_each_routes_own_minutes():
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"(?m)^\| `([\w-]+)` \|[^|]+\| (\d+) \|", guide))
    assert stated == {name: f"{LIBRARY.minutes(name):.0f}" for name in ["talk", *LIBRARY.routes]}


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell script and a limit on the size of files.")
def test_a_pdf_that_cannot_be_written_whole_leaves_the_earlier_one(tmp_path):
    (tmp_path / "printed").write_bytes(bytes(100_000))
    browser = tmp_path / "browser"
    script = '#!/bin/sh\nfor it; do case $it in --print-to-pdf=*) ln -s "$PWD/printed" "${it#*=}";; esac; done'
    browser.write_text(script, encoding="utf-8")
    browser.chmod(0o700)
    (tmp_path / "deck.pdf").write_bytes(b"earlier")
    code = """
import pathlib, resource
from bethemodel.slides import build
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
build.export_pdf(pathlib.Path("deck.html").absolute(), pathlib.Path("deck.pdf"))"""
    variables = os.environ | {"BETHEMODEL_CHROMIUM": str(browser)}
    ran = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, env=variables, capture_output=True)
    assert b"File too large" in ran.stderr
    assert (tmp_path / "deck.pdf").read_bytes() == b"earlier"
