"""The lessons' pictures in Chromium, which measures their text in real fonts."""

import pytest
from playwright.sync_api import expect

from bethemodel.render.svg import Canvas, Colour
from tests.render.examples import COUNTS, EXAMPLES, TEXTS

pytestmark = pytest.mark.browser

FIND_FAULTS_JS = """() => {
  const svg = document.querySelector("svg"), frame = svg.viewBox.baseVal, faults = [];
  for (const element of svg.querySelectorAll("rect, circle, path, text")) {
    const box = element.getBBox();
    if (box.x < 0 || box.y < 0 || box.x + box.width > frame.width || box.y + box.height > frame.height) {
      faults.push(`outside: ${element.outerHTML}`);
    }
  }
  // A font's own box is taller than its letters, so compare the letters' height above the baseline.
  const texts = [...svg.querySelectorAll("text:not(:empty)")].map((element) => {
    const { x, width } = element.getBBox(), bottom = Number(element.getAttribute("y"));
    const top = bottom - element.getAttribute("font-size");
    return { text: element.textContent, left: x, right: x + width, top, bottom };
  });
  for (const [index, a] of texts.entries()) {
    for (const b of texts.slice(index + 1)) {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) {
        faults.push(`overlap: ${a.text} and ${b.text}`);
      }
    }
  }
  return faults;
}"""
# Each swatch's colour as red, green and blue from 0 to 255, however the style sheet wrote it.
SWATCHES_JS = """() => [...document.querySelectorAll("rect")].map((rect) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = getComputedStyle(rect).fill;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
}).flat()"""


def html_of(picture):
    return picture._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("is_translated", [False, True], ids=["english", "translated"])
def test_marks_stay_inside_and_no_text_covers_other_text(context, is_translated, request):
    if is_translated:
        request.getfixturevalue("pseudo_language")
    page = context.new_page()
    faults = []
    for example in EXAMPLES:
        for name, text in TEXTS.items():
            for count in COUNTS:
                page.evaluate("html => { document.body.innerHTML = html }", html_of(example(text, count)))
                faults += [f"{example.__name__} {name} {count}: {fault}" for fault in page.evaluate(FIND_FAULTS_JS)]
    assert faults == []


def test_overlapping_and_stray_text_is_caught(context):
    canvas = Canvas("Title")
    box = canvas.reserve(20)
    canvas.text(box, "one")
    canvas.text(box, "two")
    canvas.text(box.between(590, 700), "three")
    page = context.new_page()
    page.set_content(html_of(canvas.finish("")))
    assert [fault.split(":")[0] for fault in page.evaluate(FIND_FAULTS_JS)] == ["outside", "overlap"]


def test_the_standalone_colours_are_those_of_the_light_theme(context):
    canvas = Canvas("Colours")
    for colour in Colour:
        canvas.rectangle(canvas.reserve(5), colour)
    picture = canvas.finish("")
    page = context.new_page()
    page.set_content(picture.standalone_svg)
    standalone = page.evaluate(SWATCHES_JS)
    page.set_content(html_of(picture))
    assert len(standalone) > len(Colour)
    assert page.evaluate(SWATCHES_JS) == pytest.approx(standalone, abs=1)


def test_a_picture_follows_jupyterlabs_theme(lab):
    code = 'from bethemodel.render.svg import Canvas\nCanvas("タマ: $1 and $2").finish("In words.")'
    lab.open(lab.write(code))
    lab.run("Canvas(")
    picture = lab.output("Canvas(").get_by_role("img", name="タマ: $1 and $2")
    background = picture.locator("rect")
    expect(picture.locator("text")).to_have_text("タマ: $1 and $2")
    expect(background).to_have_css("fill", "rgb(255, 255, 255)")
    lab.menu("Settings", "Theme")
    lab.page.locator(".lm-Menu-itemLabel").get_by_text("JupyterLab Dark", exact=True).click()
    expect(background).to_have_css("fill", "rgb(33, 33, 33)")
