"""Words round a value. A judge can find the value, but cannot tell "G96" from "not G96", so it shows the words."""

import unicodedata

from bethemodel.lessons._base.feedback import Verdict


def with_unjudged_words(verdict: Verdict, title: str, words: str, example: str, *, value: str = "") -> Verdict:
    """Add `words` to a verdict as not checked, unless they are just the example, or just the value that was judged."""
    if letters_and_digits(words) in (letters_and_digits(example), letters_and_digits(value or example)):
        return verdict
    return verdict.with_comparison(title, words, example)


def letters_and_digits(text: str) -> str:
    """Return a text without its case, width, spaces or punctuation."""
    return "".join(character for character in unicodedata.normalize("NFKC", text).casefold() if character.isalnum())
