"""The desk's JavaScript and CSS. A page loads them as files; a widget needs each kind as one string."""

import base64
import functools
import re
from pathlib import Path

STATIC = Path(__file__).with_name("static")
STYLES = ("theme.css", *sorted(path.name for path in STATIC.glob("*.css") if path.name != "theme.css"))

_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')


@functools.cache
def files() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in STATIC.iterdir() if path.suffix in (".js", ".css")}


def module(name: str) -> str:
    """A module with its imports inlined as data URLs, since anywidget gives it no address to resolve them from."""

    def inlined(found: re.Match[str]) -> str:
        source = base64.b64encode(module(found[1]).encode()).decode()
        return f'from "data:text/javascript;charset=utf-8;base64,{source}"'

    return _IMPORT.sub(inlined, files()[name])


def styles(*names: str) -> str:
    """These style sheets as one line, or all of them."""
    css = "".join(files()[name] for name in names or STYLES)
    return " ".join(re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL).split())
