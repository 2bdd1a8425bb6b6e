"""Making text safe to print. What comes from a request or a file could otherwise steer the terminal that shows it."""

import unicodedata

# Unicode's categories for controls, formatting marks, surrogates, and line and paragraph separators.
_CONTROL_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_HARMLESS_CONTROLS = "\n\t\u200c\u200d"  # the last two join letters in Persian and Hindi, and the parts of an emoji


def terminal_safe(text: str) -> str:
    """Return text that a terminal will only show. Its lines, tabs and spelling are kept."""
    return escape_controls(text, keep=_HARMLESS_CONTROLS)


def escape_controls(text: str, keep: str = "\n") -> str:
    """Write control characters, other than those in `keep`, as escapes such as \\x1b.

    Printed as they are, they could erase or reorder text.
    """
    escapes = {
        ord(character): character.encode("unicode_escape").decode("ascii")
        for character in set(text).difference(keep)
        if unicodedata.category(character) in _CONTROL_CATEGORIES
    }
    return text.translate(escapes)
