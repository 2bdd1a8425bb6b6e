"""Finds and reads the decks. A deck is one Markdown file, and a route is several decks that are shown as one."""

import re
import tomllib
from pathlib import Path

from bethemodel.i18n import _, join_list
from bethemodel.lessons.copies import shipped

_MINUTES_IN_NOTES = re.compile(r"^```\{notes\} (\d+(?:\.\d+)?)$", re.MULTILINE)
_DECK_TITLE = re.compile(r"\A# (.*)")


def decks() -> dict[str, str]:
    """Return each deck's Markdown, by name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(shipped("slides").glob("*.md"))}


def routes() -> dict[str, list[str]]:
    """Return the names of each route's decks, by the route's name."""
    return tomllib.loads((shipped("slides") / "routes.toml").read_text(encoding="utf-8"))


def find(name: str) -> str:
    """Return the full name of the deck or route that "7", "compaction", "07_compaction" or "half-day" means."""
    wanted = Path(name.strip().lower()).stem.zfill(2)
    full_names = [*routes(), *decks()]
    for full_name in full_names:
        number_and_title = full_name.split("_", 1)
        if wanted == full_name or wanted in number_and_title:
            return full_name
    message = _("There is no deck or route {name!r}. There are: {names}.")
    raise LookupError(message.format(name=name, names=join_list(full_names)))


def markdown(name: str) -> str:
    """Return the Markdown of a deck, or of a route's decks joined together.

    A document has only one title, so each later deck's title becomes a slide that is styled like one.
    """
    sources = decks()
    first, *later = (sources[deck] for deck in routes().get(name, [name]))
    return "\n\n".join([first, *(_DECK_TITLE.sub(r"## [\1]{.title}", deck) for deck in later)])


def minutes(name: str) -> float:
    """Estimate how long a deck or route takes, play included, by adding up the minutes in its speaker notes."""
    return sum(map(float, _MINUTES_IN_NOTES.findall(markdown(name))))
