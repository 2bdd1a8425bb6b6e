"""Text cut into its tokens."""

import codecs
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from bethemodel.render.view import View
from bethemodel.see.drawing import counted, draw, some_text
from bethemodel.tokens.vocabulary import encode, encoding

MAX_SHOWN, MAX_COUNTED = 2000, 1_000_000  # tokens, and characters

_JOINER = "\u200d"
_SIGNS = {" ": "·", "\n": "↵", "\r": "␍", "\t": "→", "\u3000": "□"}


@dataclass(frozen=True)
class Chip:
    """One token, or the few that it takes to finish a character."""

    text: str
    tokens: int

    @property
    def shown(self) -> list[tuple[bool, str]]:
        """Runs of characters, each with whether it is a sign for something that cannot be seen."""
        runs: list[tuple[bool, str]] = []
        for index, character in enumerate(self.text):
            sign = _SIGNS.get(character, "")
            if not sign and not character.isprintable() and not (index and _attaches(character)):
                sign = f"⟨{ord(character):04X}⟩"
            start = runs.pop()[1] if runs and runs[-1][0] == bool(sign) else ""
            runs.append((bool(sign), start + (sign or character)))
        return runs

    def __str__(self) -> str:
        return f"[{''.join(text for _, text in self.shown)}]" + (f"({self.tokens})" if self.tokens > 1 else "")


def chips(text: str) -> View:
    """Each token of `text` as a chip. A character that takes several tokens is one chip, which says how many."""
    text = some_text(text)
    tokens = encode(text[:MAX_COUNTED])
    found = cut(tokens[:MAX_SHOWN])
    size = counted(len(text), "character")
    size = size if len(text) <= MAX_COUNTED else f"the first {MAX_COUNTED:,} of {size}"
    title = f"{counted(len(tokens), 'token')} for {size}"
    shown = sum(chip.tokens for chip in found)
    note = f"Showing the first {shown:,} tokens." if shown < len(tokens) else ""
    return draw("chips", [title, "".join(map(str, found)), note], title=title, chips=found, note=note)


def cut(tokens: Iterable[int]) -> list[Chip]:
    """A token is bytes, and may end inside a character. Chips end only where a reader sees one end."""
    decoder, spelling = codecs.getincrementaldecoder("utf-8")(), encoding().decode_single_token_bytes
    found: list[Chip] = []
    text, count = "", 0
    for token in tokens:
        text, count = text + decoder.decode(spelling(token)), count + 1
        if decoder.getstate()[0]:
            continue
        if found and _continues(found[-1].text, text[0]):
            last = found.pop()
            text, count = last.text + text, last.tokens + count
        found.append(Chip(text, count))
        text, count = "", 0
    return found


def _continues(before: str, character: str) -> bool:
    if before[-1].isspace():
        return False
    half_a_flag = _is_flag_letter(before[-1]) and sum(map(_is_flag_letter, before)) % 2 == 1
    return _attaches(character) or before[-1] == _JOINER or (half_a_flag and _is_flag_letter(character))


def _attaches(character: str) -> bool:
    """An accent, a joiner, a skin tone or a flag's tag: it changes the character before it."""
    modifier = "\U0001f3fb" <= character <= "\U0001f3ff" or "\U000e0020" <= character <= "\U000e007f"
    return modifier or character == _JOINER or unicodedata.category(character).startswith("M")


def _is_flag_letter(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"
