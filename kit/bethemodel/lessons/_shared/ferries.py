"""The ferry company that lessons 5 and 6 share, and how both read a figure out of a text."""

import re
import unicodedata

ISLANDS = [
    *("skerry", "holm", "tarn", "firth", "marram", "gannet", "selkie"),
    *("fulmar", "kelp", "puffin", "shingle", "curlew", "dunlin", "sorrel"),
]


def numbers(text: str) -> set[int]:
    """The whole numbers that stand alone in a text. Times and dates are left out."""
    text = re.sub(r"\d+(?::\d\d)+|\d{4}-\d\d-\d\d", " ", unicodedata.normalize("NFKC", text))
    return {int(found) for found in re.findall(r"(?<![A-Za-z0-9])[0-9]{1,9}(?![0-9])", text)}
