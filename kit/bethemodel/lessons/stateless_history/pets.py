"""The shelter's pets and their names, and how a name is picked out of a reply."""

import re
import unicodedata

from bethemodel.i18n import N_, _

# Each kind of pet, with the name that the stand-in gives it.
_STAND_IN_NAMES = {
    N_("goat"): "Gruff",
    N_("parrot"): "Echo",
    N_("tortoise"): "Dash",
    N_("ferret"): "Noodle",
    N_("donkey"): "Dusty",
    N_("goldfish"): "Bubbles",
    N_("hamster"): "Peanut",
    N_("llama"): "Fleece",
}

# What somebody other than the learner might have called a pet.
STRANGERS_NAMES = (
    *("Anchovy", "Biscotti", "Bramble", "Cardigan", "Chutney", "Clementine", "Crouton", "Domino", "Doodle", "Fennel"),
    *("Flapjack", "Gherkin", "Gizmo", "Haggis", "Juniper", "Kazoo", "Kipper", "Lentil", "Marzipan", "Mitten"),
    *("Nutmeg", "Paprika", "Parsnip", "Pretzel", "Quince", "Radish", "Rhubarb", "Saffron", "Semolina", "Sprocket"),
    *("Tapioca", "Thimble", "Trombone", "Turnip", "Velvet", "Wasabi", "Whistle", "Zeppelin"),
)

# People put words round a name ("How about Rex?"), and those must not count as something that they remembered.
# This list reads the learner's own English, so it is not a message to translate.
_EVERYDAY_WORDS = """a about am an and any are as be but by call called can cannot could d did do don dont for go good
great have he hello her here hi him his how i idea if in is it its know let like ll m maybe me my name named new nice no
not of oh ok okay on one or perhaps pet please s say she should sorry suggest sure t tell that the them think this to
try ve was we well what why will with word would yes you your"""

# Japanese has no spaces, so a word also ends where the script changes: ポチです is ポチ and です.
_KATAKANA_WORD = re.compile(r"[ァ-ヺ][ァ-ヺー]*")
_HIRAGANA_WORD = re.compile(r"[ぁ-ゖ][ぁ-ゖー]*")
_WORD = re.compile(rf"{_KATAKANA_WORD.pattern}|{_HIRAGANA_WORD.pattern}|[^\W_ァ-ヺぁ-ゖー]+")
_QUOTED = re.compile(r"[「『](\w+)[」』]")


def stand_in_names() -> dict[str, str]:
    """Return the name that the stand-in gives to each kind of pet, by the reader's word for that kind."""
    return {_(kind): name for kind, name in _STAND_IN_NAMES.items()}


def pet_kinds() -> list[str]:
    """Return the kinds of pet in the reader's language. Two kinds that share a word there count as one."""
    return list(stand_in_names())


def names_in(reply: str) -> list[str]:
    """Return the words of a reply that are most likely to be a pet's name.

    Japanese quotation marks set a name apart best, and then a capital or katakana.
    Hiragana is the last choice, since Japanese grammar is written in it.
    """
    quoted = _QUOTED.findall(unicodedata.normalize("NFKC", reply))
    if quoted:
        return quoted
    everyday = {*_EVERYDAY_WORDS.split(), *(kind.casefold() for kind in pet_kinds())}
    all_words = _WORD.findall(unicodedata.normalize("NFKC", reply))
    words = [word for word in all_words if word.casefold() not in everyday]
    marked = [word for word in words if word[0].isupper() or _KATAKANA_WORD.fullmatch(word)]
    not_hiragana = [word for word in words if not _HIRAGANA_WORD.fullmatch(word)]
    return marked or not_hiragana or words
