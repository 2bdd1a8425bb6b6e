"""Reading a summary without understanding it: which of the shop's ids stand under which label.

Labels and ids are the same in every language. All other words are passed over, so none can be misread.
"""

import itertools
import re
import unicodedata

from bethemodel.lessons.compaction.summary_form import FOCUS_LABEL, SUMMARY_LINES

# The letter that starts each kind of id.
ORDER = "N"
RECEIPT = "R"
TABLE = "T"

_HYPHEN = "[-_\u2010\u30fc]"  # people type one after an id's letter, and a Japanese keyboard has its own
_ID = re.compile(rf"(?<![A-Z0-9])(?:[{ORDER}{RECEIPT}]{_HYPHEN}?[0-9]{{4}}|{TABLE}{_HYPHEN}?[0-9]{{3}})(?![0-9])")

_LABELS = "|".join([*SUMMARY_LINES, FOCUS_LABEL])
_LINE_START = r"^(?:[^\w\n]|[0-9_])*"  # with any bullet, number or Markdown in front of the first word
_END_OF_HEADING = r"(?:$|[|\]】=]|[-\u2013\u2014]\s)"

# The labels are ordinary words too, as in "next year's table". So one counts only in these three places.
_BEFORE_A_COLON = rf"(?<![a-z])({_LABELS})[*_`\"' ]*:"  # **Done**: ...
_AS_A_HEADING = rf"{_LINE_START}({_LABELS})[*_` ]*{_END_OF_HEADING}"  # ## Done
_IN_CAPITALS = rf"{_LINE_START}((?-i:{_LABELS}))(?![a-z])"  # DONE ...
_LABEL = re.compile(f"{_BEFORE_A_COLON}|{_AS_A_HEADING}|{_IN_CAPITALS}", re.IGNORECASE | re.MULTILINE)


def find_ids(text: str, kind: str = "") -> list[str]:
    """Return each id in a text once, as the shop spells it. `kind` is ORDER, RECEIPT or TABLE, or "" for all."""
    found = _ID.findall(unicodedata.normalize("NFKC", text).upper())
    ids = dict.fromkeys(re.sub(_HYPHEN, "", spelling) for spelling in found)
    return [name for name in ids if name.startswith(kind)]


def split_by_label(summary: str) -> dict[str, str]:
    """Return the text under each label that a summary has. Text before the first label is left out."""
    text = "\n".join(unicodedata.normalize("NFKC", summary).splitlines())
    matches = list(_LABEL.finditer(text))
    sections: dict[str, str] = {}
    for match, following in itertools.zip_longest(matches, matches[1:]):
        label = "".join(match.groups(default="")).upper()
        end = following.start() if following else len(text)
        sections[label] = sections.get(label, "") + "\n" + text[match.end() : end]
    return sections
