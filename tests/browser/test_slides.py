"""Every slide, in Chromium. With BETHEMODEL_SCREENSHOTS set, each is saved as a picture too."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from bethemodel.server.thread import ServerThread, listen
from bethemodel.slides import build
from bethemodel.slides.decks import Library

LIBRARY = Library()

pytestmark = pytest.mark.browser

FIND_FAULTS_JS = """() => {
  const slide = Reveal.getCurrentSlide(), frame = slide.getBoundingClientRect(), faults = [];
  for (const element of slide.querySelectorAll(":scope :not(aside, aside *, style)")) {
    const box = element.getBoundingClientRect();
    if (!element.checkVisibility()) continue;
    if (box.bottom > frame.bottom + 1 || box.right > frame.right + 1) faults.push(`${element.tagName} overflows`);
    if (element.matches(".boxes > div") && element.scrollWidth > element.clientWidth) faults.push("a box overflows");
    if (element.tagName === "IMG" && !element.naturalWidth) faults.push("a picture is missing");
    if (element.matches(".picture") && !element.querySelector("svg text")) faults.push("a picture is missing");
  }
  if (!slide.querySelector("aside.notes")) faults.push("it has no notes");
  return [...new Set(faults)].map(fault => `${slide.querySelector("h1, h2").textContent}: ${fault}`);
}"""


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    """A function that builds a deck or a route, and opens it in a page."""
    folder, listener = tmp_path_factory.mktemp("slides"), listen(0)
    base = f"http://127.0.0.1:{listener.getsockname()[1]}"
    server = ServerThread(Starlette(routes=[Mount("/", StaticFiles(directory=folder))]), listener)

    def show(page, name):
        build.build([name], folder)
        page.goto(f"{base}/{name}.html")
        page.wait_for_function("Reveal.isReady()")

    yield show
    server.stop()


def faults_of(page, name):
    """Step through the open deck, and list what is wrong with its slides."""
    found = []
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        found += page.evaluate(FIND_FAULTS_JS)
        if folder := os.environ.get("BETHEMODEL_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"slide-{name}-{number:02}.png"))
        page.evaluate("Reveal.next()")
    return found


@pytest.mark.parametrize("name", [*LIBRARY.decks, "90-minutes"])
def test_every_slide_fits_and_loads(context, show, name):
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("response", lambda response: response.status < 400 or errors.append(response.url))
    show(page, name)
    assert page.evaluate("Reveal.getTotalSlides()") == LIBRARY.markdown(name).count("```{notes}")
    assert faults_of(page, name) + errors == []


def test_a_slide_that_is_too_full_is_caught(context, show):
    page = context.new_page()
    show(page, "opening")
    page.evaluate("Reveal.getCurrentSlide().querySelector('p').textContent = 'word '.repeat(400)")
    assert page.evaluate(FIND_FAULTS_JS) == ["Be the Model: P overflows"]


def test_the_speaker_view_shows_the_notes(context, show):
    page = context.new_page()
    show(page, "opening")
    with context.expect_page() as speaker:
        page.keyboard.press("s")
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("Today nobody calls a model")
