"""Scripts and style sheets. A page loads them as files, and a widget or a cell's output needs them as one string."""

import base64
import functools
import re
from collections.abc import Iterable
from pathlib import Path

STATIC = Path(__file__).with_name("static")
THEME_CSS = STATIC / "theme.css"
REQUEST_CSS = STATIC / "request.css"  # how the items of a request look, wherever they are shown

_RELATIVE_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')


class Assets:
    """The scripts and style sheets in some folders, by file name. Sheets apply in the order of their folders."""

    def __init__(self, *folders: Path) -> None:
        self.folders = folders

    @functools.cached_property
    def paths(self) -> dict[str, Path]:
        """Each file's path, by its name. The theme comes first, since the other sheets build on it."""
        found = [path for folder in self.folders for path in sorted(folder.iterdir())]
        return {path.name: path for path in [THEME_CSS, *found] if path.suffix in (".js", ".css")}

    @property
    def stylesheets(self) -> list[str]:
        """The names of the style sheets, in the order in which a page must load them."""
        return [name for name in self.paths if name.endswith(".css")]

    def source(self, name: str) -> str:
        """Return a file's text. Raises KeyError if there is none of that name."""
        return _read(self.paths[name])

    def inline_css(self) -> str:
        """Return all the style sheets as one line."""
        return inline_css(self.paths[name] for name in self.stylesheets)

    def inline_module(self, name: str) -> str:
        """Return a module with its imports as data URLs, since anywidget gives it no address to resolve them from."""

        def as_data_url(found: re.Match[str]) -> str:
            source = base64.b64encode(self.inline_module(found[1]).encode()).decode()
            return f'from "data:text/javascript;charset=utf-8;base64,{source}"'

        return _RELATIVE_IMPORT.sub(as_data_url, self.source(name))


def inline_css(paths: Iterable[Path]) -> str:
    """Join style sheets into one line, with no comments."""
    css = "".join(map(_read, paths))
    return " ".join(re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL).split())


@functools.cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
