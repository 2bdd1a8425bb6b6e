"""Find a time of day in a mail, in the ways that people write one."""

import re
import unicodedata

# Such as 21時15分, 9時5分, 21時半 (half past) or 21時 (on the hour).
_JAPANESE_TIME = re.compile(r"(?P<hour>[0-9]{1,2})\s*時\s*(?:(?P<minute>[0-9]{1,2})|(?P<half>半))?")


def mentions_time(text: str, time: str) -> bool:
    """Say whether `text` gives an evening time such as "21:15", by the 24-hour or the 12-hour clock."""
    hour, minute = time.split(":")
    plain_text = _JAPANESE_TIME.sub(_with_colon, unicodedata.normalize("NFKC", text))
    either_hour = f"(?:{hour}|0?{int(hour) - 12})"
    return re.search(rf"(?<!\d){either_hour}[:.]?{minute}(?!\d)", plain_text) is not None


def _with_colon(time: re.Match[str]) -> str:
    minute = 30 if time["half"] else int(time["minute"] or 0)
    return f"{time['hour']}:{minute:02}"
