"""When a prefix covers a command. This is no shell parser: whatever would need one is left for the user to judge."""

import re
import unicodedata

# What chains, pipes, redirects, groups or substitutes, in a POSIX shell or in cmd. Quoting does not excuse
# one of these, because the two shells disagree on what a quote is.
_SPECIAL = frozenset(";&|<>`$(){}%^!#")
_WORD = re.compile(r"[\w./:@+,=\\-]*[\w./:@+,=-]")  # a backslash at the end would join it to the next word


def is_simple(command: str) -> bool:
    """One program and its arguments, on one line."""
    lookalikes = unicodedata.normalize("NFKC", command)  # Windows can turn a full-width & into a real one
    return command.isprintable() and _SPECIAL.isdisjoint(lookalikes)


def is_prefix(text: str) -> bool:
    """Plain words, of which the first is a program. After `NAME=value`, any program at all could follow."""
    words = text.split()
    return bool(words) and is_simple(text) and all(map(_WORD.fullmatch, words)) and "=" not in words[0]


def covers(prefix: str, command: str) -> bool:
    """Whole words only: `git status` covers `git status -s`, and not `git statusx` or `git status; reboot`."""
    words = prefix.split()
    return is_prefix(prefix) and is_simple(command) and command.split()[: len(words)] == words
