"""Reading a summary without understanding it: which of the shop's ids stand under which label.

Labels and ids are the same in every language. All other words are passed over, so none can be misread.
"""

import re
import unicodedata

from bethemodel.lessons._base import labelled_lines
from bethemodel.lessons.compaction.summary_form import FOCUS_LABEL, SUMMARY_LINES

# The letter that starts each kind of id.
ORDER = "N"
RECEIPT = "R"
TABLE = "T"

_HYPHEN = "[-_\u2010\u30fc]"  # people type one after an id's letter, and a Japanese keyboard has its own
_ID = re.compile(rf"(?<![A-Z0-9])(?:[{ORDER}{RECEIPT}]{_HYPHEN}?[0-9]{{4}}|{TABLE}{_HYPHEN}?[0-9]{{3}})(?![0-9])")


def find_ids(text: str, kind: str = "") -> list[str]:
    """Return each id in a text once, as the shop spells it. `kind` is ORDER, RECEIPT or TABLE, or "" for all."""
    found = _ID.findall(unicodedata.normalize("NFKC", text).upper())
    ids = dict.fromkeys(re.sub(_HYPHEN, "", spelling) for spelling in found)
    return [name for name in ids if name.startswith(kind)]


def split_by_label(summary: str) -> dict[str, str]:
    """Return the text under each label that a summary has. Text before the first label is left out."""
    return labelled_lines.split_by_label(summary, [*SUMMARY_LINES, FOCUS_LABEL])
