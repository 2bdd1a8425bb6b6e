"""The ferry company of lessons 5 and 6: its islands, and how both lessons find a number in a text."""

import re
import unicodedata

# These are proper names, and are used in files as keys, so they are the same in every language.
ISLANDS = [
    *("skerry", "holm", "tarn", "firth", "marram", "gannet", "selkie"),
    *("fulmar", "kelp", "puffin", "shingle", "curlew", "dunlin", "sorrel"),
]

_TIME_OR_DATE = re.compile(r"\d+(?::\d\d)+|\d{4}-\d\d-\d\d")
_WHOLE_NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]{1,9}(?![0-9])")


def numbers(text: str) -> set[int]:
    """Return the whole numbers that stand alone in a text, in any width. Times and dates are left out."""
    normalized = unicodedata.normalize("NFKC", text)
    without_times = _TIME_OR_DATE.sub(" ", normalized)
    return {int(digits) for digits in _WHOLE_NUMBER.findall(without_times)}
