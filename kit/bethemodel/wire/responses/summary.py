"""The summary inside a compaction item. A provider encrypts it. Here it is only encoded, so any desk can read it."""

import base64

from bethemodel.core.json_text import replace_surrogates
from bethemodel.wire.fields import invalid

_MAKER, _VERSION = "bethemodel.", "1."


def seal(summary: str) -> str:
    return _MAKER + _VERSION + base64.b64encode(replace_surrogates(summary).encode()).decode()


def unseal(content: str, place: str) -> str | None:
    """The summary, or None if another provider made it."""
    if not content.startswith(_MAKER):
        return None
    if not content.startswith(_MAKER + _VERSION):
        raise invalid(place, "was made by a newer Be the Model. Upgrade this one to read it.")
    try:
        return base64.b64decode(content.removeprefix(_MAKER + _VERSION), validate=True).decode()
    except ValueError:
        raise invalid(place, "is damaged. Send the compaction item exactly as it was returned.") from None
