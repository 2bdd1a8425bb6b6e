"""The decks, and the routes that join them."""

import re
import tomllib
from pathlib import Path

from bethemodel.lessons.copies import shipped

_NOTES = re.compile(r"^```\{notes\} (\d+(?:\.\d+)?)$", re.MULTILINE)


def decks() -> dict[str, str]:
    """Each deck's Markdown, by name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(shipped("slides").glob("*.md"))}


def routes() -> dict[str, list[str]]:
    return tomllib.loads((shipped("slides") / "routes.toml").read_text(encoding="utf-8"))


def find(name: str) -> str:
    """The deck or route that "7", "compaction", "07_compaction" or "half-day" means."""
    names, wanted = [*routes(), *decks()], Path(name.strip().lower()).stem.zfill(2)
    if found := next((known for known in names if wanted in (known, *known.split("_", 1))), None):
        return found
    raise LookupError(f"There is no deck or route {name!r}. There are: {', '.join(names)}.")


def markdown(name: str) -> str:
    """A deck, or a route's decks as one. A document has one title, so later titles become slides that look like one."""
    every = decks()
    first, *rest = (every[deck] for deck in routes().get(name, [name]))
    return "\n\n".join([first, *(re.sub(r"\A# (.*)", r"## [\1]{.title}", deck) for deck in rest)])


def minutes(name: str) -> float:
    """An estimate: the sum of the minutes in its slides' notes, play included."""
    return sum(map(float, _NOTES.findall(markdown(name))))
