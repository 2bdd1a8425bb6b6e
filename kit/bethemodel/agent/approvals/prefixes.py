"""Deciding whether a prefix such as `git status` covers a command.

This is not a shell parser. Any command that would need one is not covered, and so is left for the user to judge.
"""

import re
import unicodedata

# The characters that chain, pipe, redirect, group or substitute, in a POSIX shell or in cmd. They count even inside
# quotes, because the two shells disagree on what a quote is.
_SHELL_METACHARACTERS = frozenset(";&|<>`$(){}%^!#")
_PLAIN_WORD = re.compile(r"[\w./:@+,=\\-]*[\w./:@+,=-]")  # a backslash at the end would join it to the next word


def is_simple_command(command: str) -> bool:
    """Say whether a command is one program and its arguments, on one line."""
    normalized = unicodedata.normalize("NFKC", command)  # Windows can turn a full-width & into a real one
    return command.isprintable() and _SHELL_METACHARACTERS.isdisjoint(normalized)


def is_valid_prefix(text: str) -> bool:
    """Say whether a text can be a rule's prefix: plain words, of which the first is a program."""
    words = text.split()
    if not words or not is_simple_command(text):
        return False
    if "=" in words[0]:  # after `NAME=value`, any program at all could follow
        return False
    return all(_PLAIN_WORD.fullmatch(word) for word in words)


def covers(prefix: str, command: str) -> bool:
    """Say whether a simple command starts with the prefix's whole words.

    `git status` covers `git status -s`, and not `git statusx` or `git status; reboot`.
    """
    if not is_valid_prefix(prefix) or not is_simple_command(command):
        return False
    words = prefix.split()
    return command.split()[: len(words)] == words
