"""From Markdown to reveal.js pages that need no network, and from those to PDF."""

import io
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bethemodel.slides import decks
from bethemodel.slides.resources import TEMPLATES

_REVEAL = {"width": 1280, "height": 720, "margin": 0.02, "center": False, "hash": True, "transition": "none"}
_CONFIG = {
    "extensions": ["myst_parser", "sphinx_revealjs", "bethemodel.slides.directives"],
    "myst_enable_extensions": ["attrs_inline"],
    "revealjs_static_path": [str(Path(__file__).with_name("static"))],
    "revealjs_style_theme": "slides.css",
    "revealjs_script_conf": _REVEAL | {"slideNumber": "c/t", "controls": False},
    "revealjs_script_plugins": [
        {"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"},
        {"name": "RevealHighlight", "src": "revealjs/plugin/highlight/highlight.js"},
    ],
}


class SlidesError(Exception):
    """The message says why, and what to do."""


def build(names: Sequence[str], folder: Path) -> None:
    """Write NAME.html for each deck or route, and an index.html that lists them."""
    try:
        from sphinx.application import Sphinx
        from sphinx.errors import ExtensionError
        from sphinx.util.docutils import docutils_namespace, patch_docutils
    except ImportError:
        raise SlidesError("The slides need an extra. In the project's folder, run: uv sync --extra slides") from None
    warnings = io.StringIO()
    with tempfile.TemporaryDirectory() as scratch, patch_docutils(), docutils_namespace():
        for name in names:
            orphan = "---\norphan: true\n---\n"
            Path(scratch, f"{name}.md").write_text(orphan + decks.markdown(name), encoding="utf-8")
        config = _CONFIG | {"root_doc": names[0]}
        try:
            Sphinx(scratch, None, folder, Path(scratch, ".trees"), "revealjs", config, None, warnings).build()
        except (LookupError, ExtensionError) as error:
            raise SlidesError(str(error)) from None
    if warnings.getvalue():
        raise SlidesError(warnings.getvalue())
    listed = [(name, decks.minutes(name), decks.routes().get(name, [])) for name in names]
    (folder / "index.html").write_text(TEMPLATES.macro("slides.html", "index", listed), encoding="utf-8")


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    return os.environ.get("BETHEMODEL_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def _desktop_browser() -> str | None:
    """On macOS and Windows, a browser is seldom on PATH."""
    places = ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)"))):
        places += [f"{root}/Google/Chrome/Application/chrome.exe", f"{root}/Microsoft/Edge/Application/msedge.exe"]
    return next(filter(None, map(shutil.which, places)), None)


def export(page: Path, pdf: Path) -> None:
    if not (chromium := find_chromium() or _desktop_browser()):
        raise SlidesError("A PDF needs Chrome or Chromium. Put it on PATH, or name it in BETHEMODEL_CHROMIUM.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        printed = Path(scratch, "slides.pdf")
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", f"--user-data-dir={scratch}", "--no-pdf-header-footer"]
        flags.append(f"--print-to-pdf={printed}")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # it will not start as root without this
        try:
            subprocess.run([chromium, *flags, _on_paper(page).as_uri()], capture_output=True, timeout=300)
            shutil.copyfile(printed, pdf)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise SlidesError(f"{pdf} could not be made with {chromium}: {error}") from None


def _on_paper(page: Path) -> Path:
    """A copy that is laid out by CSS alone. Chromium would print a blank page before reveal.js had finished."""
    html = re.sub(r"<link [^>]*/reveal\.css[^>]*>", "", page.read_text(encoding="utf-8"))
    html = html.replace("Reveal.initialize(revealjsConfig);", "RevealHighlight().hljs.highlightAll();")
    paper = page.with_suffix(".paper.html")
    paper.write_text(html.replace('<div class="reveal">', '<div class="reveal paper">'), encoding="utf-8")
    return paper
