"""Durations that people type, and moments that programs store."""

import math
import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

_UNITS = {
    **dict.fromkeys(("ms", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}
_NUMBER = r"(\d+(?:\.\d+)?|\.\d+)"
_PART = re.compile(rf"{_NUMBER}\s*([a-z]+)\s*")
_YEAR_2001, _YEAR_5138 = 1e9, 1e11


def seconds(value: object) -> float:
    """A number of seconds, or text such as "90s", "5m" or "1h 30m"."""
    text = value.strip().lower() if isinstance(value, str) else ""
    parts, total = _PART.findall(text), math.nan
    if re.fullmatch(_NUMBER, text):
        total = float(text)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        total = float(value) if abs(value) < 1e300 else math.inf
    elif parts and not _PART.sub("", text) and all(unit in _UNITS for _, unit in parts):
        total = sum(float(number) * _UNITS[unit] for number, unit in parts)
    if not 0 <= total < 1e9:
        raise ValueError(f'{str(value)!r} is not a duration. Write seconds, such as 90, or "90s", "5m" or "1h 30m".')
    return total


def spoken(duration: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if duration >= 2 * size:
            return f"{round(duration / size, 1):g}{unit}"
    return f"{round(duration, 2):g}s"


def time_zone(name: str) -> tzinfo | None:
    """None stands for this machine's zone, as it does in `datetime`."""
    if name.lower() in ("utc", "local"):
        return UTC if name.lower() == "utc" else None
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError(f'{name!r} is not a known zone. Write "UTC", "local" or one like "Asia/Tokyo".') from None


def moment(value: object, zone: str | None) -> float:
    """Epoch seconds, from epoch seconds or an ISO 8601 time. A value that could mean two things raises ValueError."""
    shown = repr(value)[:60]
    if isinstance(value, str) and re.fullmatch(_NUMBER, value := value.strip()):
        value = float(value)
    if isinstance(value, int | float):
        if not _YEAR_2001 <= value < _YEAR_5138:
            raise ValueError(f"{shown} is not epoch seconds: it may be a count, a date or milliseconds")
        return value
    if not isinstance(value, str) or not re.match(r"\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d", value):
        raise ValueError(f"{shown} is neither epoch seconds nor an ISO date with a time")
    when = datetime.fromisoformat(value)
    if when.tzinfo:
        return when.timestamp()
    if zone is None:
        raise ValueError(f'{shown} has no time zone: add zone = "UTC" or zone = "local" to the job')
    when = when.replace(tzinfo=time_zone(zone))
    if when.timestamp() != when.replace(fold=1).timestamp():
        raise ValueError(f"{shown} falls in an hour that a clock change repeats or skips")
    return when.timestamp()
