"""A made-up language, in which every message has lost its meaning. Code that reads the kit's wording breaks in it."""

import functools
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[2]
LANGUAGE = "eo"
WORDS = ("apple", "lemon", "tiger", "piano", "velvet", "coral", "maple", "orange", "silver", "garden", "cotton")

# What a translator leaves alone: placeholders, markup, code, and names such as read_file, a.txt, --flag, K47 and JSON.
_KEPT_OR_WORD = re.compile(
    r"""(?P<kept>\{[^{}]*\} | %\(\w+\)\w | <[^<>]*> | &\w+; | `[^`]*` | --[\w-]+
    | \w+(?:[_./]\w+)+ | \w*\d\w* | \b[A-Z]{2,}\b) | [A-Za-z]+""",
    re.VERBOSE,
)


def scramble(message):
    return _KEPT_OR_WORD.sub(lambda found: found["kept"] or WORDS[zlib.crc32(found[0].encode()) % len(WORDS)], message)


@functools.cache
def extracted_catalogue():
    """The messages, as the command in docs/development.md extracts them."""
    with tempfile.TemporaryDirectory() as scratch:
        template = Path(scratch, "messages.pot")
        pybabel = [sys.executable, "-m", "babel.messages.frontend", "--quiet"]
        options = ["--mapping-file=pyproject.toml", "--ignore-dirs=__pycache__", "--add-comments=Translators:"]
        subprocess.run([*pybabel, "extract", *options, f"--output-file={template}", "kit"], cwd=ROOT, check=True)
        with template.open("rb") as file:
            return read_po(file, locale=LANGUAGE)


def write_translation(folder):
    catalogue = extracted_catalogue()
    catalogue.fuzzy = False
    for message in catalogue:
        if message.id:
            message.string = tuple(map(scramble, message.id)) if message.pluralizable else scramble(message.id)
    with (folder / f"{LANGUAGE}.po").open("wb") as file:
        write_po(file, catalogue)
