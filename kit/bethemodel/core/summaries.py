"""Recognising a model's summary in a later request, where an agent has put its own words round it."""

import re

from bethemodel.core.request import Item

_MIN_DISTINCTIVE_CHARACTERS = 40


def is_distinctive(summary: str) -> bool:
    """Return whether a summary is too long to turn up in another text by chance, as "ok" does in "book"."""
    return len(summary) >= _MIN_DISTINCTIVE_CHARACTERS


def may_quote_summary(text: str, summary: str) -> bool:
    """Return whether a text has a summary's words. That is evidence enough within the summary's own conversation."""
    if is_distinctive(summary):
        return summary in text
    return bool(re.search(rf"(?<!\w){re.escape(summary)}(?!\w)", text, re.ASCII))


def carries_summary(item: Item, summary: str) -> bool:
    """Return whether an item of any conversation brings a summary back.

    A short summary must have a line or a pair of tags to itself, and must not be all that a user said.
    """
    if summary not in item.text:
        return False
    if is_distinctive(summary):
        return True
    if item.kind != "text" or (item.role == "user" and item.text.strip() == summary):
        return False
    return bool(re.search(rf"(^|>)[ \t]*{re.escape(summary)}[ \t\r]*($|<)", item.text, re.MULTILINE))
