"""The summary inside a compaction item. A provider encrypts it. Here it is only encoded, so any desk can read it."""

import base64

from bethemodel.core.json_text import replace_surrogates
from bethemodel.wire.fields import invalid

_PREFIX = "bethemodel."
_PREFIX_WITH_VERSION = "bethemodel.1."


def encode_summary(summary: str) -> str:
    """Return the `encrypted_content` that holds a summary."""
    return _PREFIX_WITH_VERSION + base64.b64encode(replace_surrogates(summary).encode()).decode()


def decode_summary(content: str, json_path: str) -> str | None:
    """Return the summary in an `encrypted_content`, or None if another provider made it."""
    if not content.startswith(_PREFIX):
        return None
    if not content.startswith(_PREFIX_WITH_VERSION):
        raise invalid(json_path, "was made by a newer Be the Model. Upgrade this one to read it.")
    try:
        return base64.b64decode(content.removeprefix(_PREFIX_WITH_VERSION), validate=True).decode()
    except ValueError:
        raise invalid(json_path, "is damaged. Send the compaction item exactly as it was returned.") from None
