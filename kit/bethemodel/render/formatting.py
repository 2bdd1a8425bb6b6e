"""Small conversions of text for display. Templates have them as filters."""

from bethemodel.core.json_text import parse_json, pretty_json


def one_line(text: str, length: int = 120) -> str:
    """Collapse a text's white space, and cut it at `length` characters with an ellipsis."""
    words = " ".join(text[: length * 8].split())  # the slice keeps a huge text cheap
    return words if len(words) <= length else words[:length] + "…"


def conversation_letters(number: int) -> str:
    """Name a conversation A to Z, and then AA, so that it is not mistaken for a turn's number."""
    before, last = divmod(number - 1, 26)
    prefix = conversation_letters(before) if before > 0 else ""
    return prefix + chr(ord("A") + last)


def readable_arguments(text: str) -> str:
    """Indent a call's JSON arguments if they are long. Short, huge or invalid ones stay as they were sent."""
    try:
        return pretty_json(parse_json(text)) if 100 < len(text) < 100_000 else text
    except ValueError:
        return text
