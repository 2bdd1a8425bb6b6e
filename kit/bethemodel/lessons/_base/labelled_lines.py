"""Reading a reply by the labels that its request asked for, such as `DONE:`, however a person types them.

A label is the same in every language. The words after it are returned as they are, and never interpreted.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable

_LINE_START = r"^(?:[^\w\n]|[0-9_])*"  # with any bullet, number or Markdown in front of the first word
_END_OF_HEADING = r"(?:$|[|\]】=]|[-\u2013\u2014]\s)"


def split_by_label(text: str, labels: Iterable[str]) -> dict[str, str]:
    """Return what stands under each of the labels that `text` has. Text before the first label is left out."""
    spellings = {label.upper(): label for label in labels}
    text = "\n".join(unicodedata.normalize("NFKC", text).splitlines())
    matches = list(_label_pattern(spellings).finditer(text))
    sections: dict[str, str] = {}
    for match, following in itertools.zip_longest(matches, matches[1:]):
        label = spellings["".join(match.groups(default="")).upper()]
        end = following.start() if following else len(text)
        sections[label] = f"{sections.get(label, '')}\n{text[match.end() : end].strip()}".strip()
    return sections


def _label_pattern(labels_in_capitals: Iterable[str]) -> re.Pattern[str]:
    """Labels are ordinary words too, as in "next year's table". So one counts only in three places."""
    label = "|".join(map(re.escape, sorted(labels_in_capitals, key=len, reverse=True)))
    before_a_colon = rf"(?<![a-z])({label})[*_`\"' ]*:"  # **Done**: ...
    as_a_heading = rf"{_LINE_START}({label})[*_` ]*{_END_OF_HEADING}"  # ## Done
    in_capitals = rf"{_LINE_START}((?-i:{label}))(?![a-z])"  # DONE ...
    return re.compile(f"{before_a_colon}|{as_a_heading}|{in_capitals}", re.IGNORECASE | re.MULTILINE)
