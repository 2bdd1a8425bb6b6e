"""Builds decks as reveal.js pages that need no network, and prints those to PDF."""

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bethemodel.i18n import _
from bethemodel.slides import decks
from bethemodel.slides.resources import PRINT_SUFFIX, STATIC, TEMPLATES

_SPHINX_CONFIG = {
    "extensions": ["myst_parser", "sphinx_revealjs", "bethemodel.slides.extension"],
    "myst_enable_extensions": ["attrs_inline"],
    "revealjs_static_path": [str(STATIC)],
    "revealjs_style_theme": "slides.css",
    "revealjs_script_conf": {
        "width": 1280,
        "height": 720,
        "margin": 0.02,
        "center": False,
        "hash": True,
        "transition": "none",
        "slideNumber": "c/t",
        "controls": False,
    },
    "revealjs_script_plugins": [
        {"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"},
        {"name": "RevealHighlight", "src": "revealjs/plugin/highlight/highlight.js"},
    ],
}
_FRONT_MATTER = "---\norphan: true\n---\n"  # or Sphinx would warn that no table of contents lists the deck

_CHROMIUM_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "msedge",
    # On macOS and Windows, a browser is seldom on PATH.
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "%PROGRAMFILES%/Google/Chrome/Application/chrome.exe",
    "%PROGRAMFILES%/Microsoft/Edge/Application/msedge.exe",
    "%PROGRAMFILES(X86)%/Google/Chrome/Application/chrome.exe",
    "%PROGRAMFILES(X86)%/Microsoft/Edge/Application/msedge.exe",
)
_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-pdf-header-footer",
)
_PRINT_TIMEOUT_S = 300


class SlidesError(Exception):
    """The slides could not be built or printed. The message says why, and what to do."""


def build(names: Sequence[str], folder: Path) -> None:
    """Write NAME.html in `folder` for each deck or route (a sequence of decks), and an index.html of them."""
    with tempfile.TemporaryDirectory() as sources:
        for name in names:
            Path(sources, f"{name}.md").write_text(_FRONT_MATTER + decks.markdown(name), encoding="utf-8")
        _run_sphinx(Path(sources), folder, first_deck=names[0])
    minutes = {name: round(decks.minutes(name)) for name in names}
    index = TEMPLATES.render("index.html", minutes_by_name=minutes, routes=decks.routes())
    (folder / "index.html").write_text(index, encoding="utf-8")


def _run_sphinx(sources: Path, folder: Path, first_deck: str) -> None:
    """Build a folder of Markdown files. A warning is an error, since it means that some slide is wrong."""
    try:  # Sphinx is an extra, so it may not be installed
        from sphinx.application import Sphinx
        from sphinx.errors import ExtensionError
        from sphinx.util.docutils import docutils_namespace, patch_docutils
    except ImportError:
        message = _("The slides need an extra. In the project's folder, run: {command}")
        raise SlidesError(message.format(command="uv sync --extra slides")) from None

    warnings = io.StringIO()
    try:
        with patch_docutils(), docutils_namespace():
            Sphinx(
                srcdir=sources,
                confdir=None,
                outdir=folder,
                doctreedir=sources / ".doctrees",
                buildername="revealjs",
                confoverrides=_SPHINX_CONFIG | {"root_doc": first_deck},
                status=None,
                warning=warnings,
            ).build()
    except (LookupError, ExtensionError) as error:
        raise SlidesError(str(error)) from None
    if warnings.getvalue():
        raise SlidesError(warnings.getvalue())


def find_chromium() -> str | None:
    """Return the path of Chromium, Chrome or Edge, or None if there is none."""
    if chosen := os.environ.get("BETHEMODEL_CHROMIUM"):
        return chosen
    for program in _CHROMIUM_PROGRAMS:
        if path := shutil.which(os.path.expandvars(program)):
            return path
    return None


def export_pdf(page: Path, pdf: Path) -> None:
    """Print a deck that `build` wrote at `page` to a PDF, with one slide on each page."""
    chromium = find_chromium()
    if not chromium:
        raise SlidesError(_("A PDF needs Chrome or Chromium. Put it on PATH, or name it in BETHEMODEL_CHROMIUM."))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium's exit status does not tell whether it printed. A new file does, where an earlier PDF would not.
        printed = Path(profile, "slides.pdf")
        command = [chromium, *_CHROMIUM_FLAGS, f"--user-data-dir={profile}", f"--print-to-pdf={printed}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # it will not start as root without this
        command.append(page.with_suffix(PRINT_SUFFIX).as_uri())
        try:
            subprocess.run(command, capture_output=True, timeout=_PRINT_TIMEOUT_S)
            shutil.copyfile(printed, pdf)
        except (OSError, subprocess.TimeoutExpired) as error:
            message = _("{pdf} could not be made with {browser}: {error}")
            raise SlidesError(message.format(pdf=pdf, browser=chromium, error=error)) from None
