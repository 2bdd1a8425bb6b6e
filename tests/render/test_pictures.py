"""What is true of every lesson's picture. tests/browser/test_pictures.py checks the layout in a real browser."""

import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbconvert import HTMLExporter

import bethemodel.lessons
from tests.notebooks.stored_outputs import without_live_formats
from tests.render import examples
from tests.render.examples import COUNTS, EXAMPLES, TEXTS, WITH_FREE_TEXT

SVG = "{http://www.w3.org/2000/svg}"
# GitHub removes styles, patterns and links from a notebook's SVG, so a picture must not need any.
BASIC_TAGS = {"title", "desc", "rect", "circle", "path", "text"}
BASIC_ATTRIBUTES = {
    *("x", "y", "width", "height", "rx", "cx", "cy", "r", "d"),
    *("fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"),
    *("font-size", "font-weight", "text-anchor"),
}


def drawn_texts(svg):
    return [element.text or "" for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_every_lessons_picture_has_an_example():
    lessons = {path.parent.name for path in Path(bethemodel.lessons.__file__).parent.glob("*/picture.py")}
    imported = {getattr(value, "__module__", "") for value in vars(examples).values()}
    assert lessons
    assert {f"bethemodel.lessons.{lesson}.picture" for lesson in lessons} <= imported


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_picture_is_well_formed_and_made_of_basic_shapes(example):
    for text in TEXTS.values():
        for count in COUNTS:
            root = ElementTree.fromstring(example(text, count).standalone_svg.encode())
            assert {element.tag.removeprefix(SVG) for element in root} <= BASIC_TAGS
            assert {name for element in root for name in element.attrib} <= BASIC_ATTRIBUTES
            sizes = [float(element.get(name, 0)) for element in root for name in ("width", "height")]
            assert min(sizes) >= 0
            colours = {element.get(name, "none") for element in root for name in ("fill", "stroke")}
            assert all(re.fullmatch(r"#[0-9a-f]{6}|none", colour) for colour in colours)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_picture_has_a_text_alternative(example):
    picture = example("plain", 2)
    for svg in (picture.standalone_svg, picture.themed_svg):
        root = ElementTree.fromstring(svg)
        assert root.get("role") == "img"
        assert root.findtext(f"{SVG}title")
        assert root.findtext(f"{SVG}desc") == picture.description == repr(picture)


@pytest.mark.parametrize("example", WITH_FREE_TEXT)
@pytest.mark.parametrize("text", ["タマ", "<b>&amp;", "{0} %s"])
def test_a_learners_text_is_drawn_as_text(example, text):
    picture = example(text, 1)
    assert any(text in line for line in drawn_texts(picture.standalone_svg))
    assert drawn_texts(picture.themed_svg) == drawn_texts(picture.standalone_svg)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_same_data_gives_the_same_picture(example):
    assert example("plain", 3) == example("plain", 3)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_words_are_translated_and_the_figures_are_kept(example, request):
    english = example("タマ", 3)
    request.getfixturevalue("pseudo_language")
    translated = example("タマ", 3)
    assert translated.description != english.description
    assert drawn_texts(translated.standalone_svg) != drawn_texts(english.standalone_svg)
    assert re.findall(r"\d+", translated.description) == re.findall(r"\d+", english.description)


def test_there_is_one_square_for_each_token():
    turn = examples.turn_with([examples.said("system", "word " * 700), examples.said("user", "hello there")])
    squares = 0
    for path in ElementTree.fromstring(examples.message_to_scale(turn).standalone_svg).iter(f"{SVG}path"):
        left, _y, right = map(float, re.findall(r"[\d.]+", path.get("d")))
        squares += (right - left) / sum(map(int, path.get("stroke-dasharray").split()))
    assert squares == turn.tokens.total


def test_a_stored_picture_is_converted_to_html_as_an_image():
    """GitHub shows a notebook through nbconvert, which takes an output's HTML if it has any."""
    picture = examples.claims("タマ", 1)
    live = nbformat.v4.new_output("display_data", picture._repr_mimebundle_())
    assert picture.themed_svg in live.data["text/html"]
    cell = nbformat.v4.new_code_cell(outputs=without_live_formats([live]))
    html, _resources = HTMLExporter(sanitize_html=True).from_notebook_node(nbformat.v4.new_notebook(cells=[cell]))
    assert f"data:image/svg+xml;base64,{base64.b64encode(picture.standalone_svg.encode()).decode()}" in html
