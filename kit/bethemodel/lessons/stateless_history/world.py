"""An animal shelter's chats, and what a night does to them. Nothing here knows who answers, or at which desk."""

import random
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

Message = dict[str, str]
Fate = Literal["kept", "edited", "lost"]

PETS = ("goat", "parrot", "tortoise", "ferret", "donkey", "goldfish", "hamster", "llama")

_NAMES = """Anchovy Biscotti Bramble Cardigan Chutney Clementine Crouton Domino Doodle Fennel Flapjack Gherkin Gizmo
Haggis Juniper Kazoo Kipper Lentil Marzipan Mitten Nutmeg Paprika Parsnip Pretzel Quince Radish Rhubarb Saffron
Semolina Sprocket Tapioca Thimble Trombone Turnip Velvet Wasabi Whistle Zeppelin"""

# People pad a name ("How about Rex?"), and the padding must not count as something that they remembered.
_PADDING = """a about am an and any are as be but by call called can cannot could d did do don dont for go good great
have he hello her here hi him his how i idea if in is it its know let like ll m maybe me my name named new nice no not
of oh ok okay on one or perhaps pet please s say she should sorry suggest sure t tell that the them think this to try
ve was we well what why will with word would yes you your"""


@dataclass(frozen=True)
class Visit:
    """An owner who comes back. `given` is what the model really said, and `past` is what the app now holds."""

    pet: str
    fate: Fate
    given: str
    past: tuple[tuple[str, str], ...]  # each message's role and text

    @property
    def messages(self) -> list[Message]:
        return [{"role": role, "content": text} for role, text in self.past]


class Shelter:
    def __init__(self, draw: random.Random) -> None:
        self._draw = draw
        self._mornings = 0
        self._spare: list[str] = []
        self.names: list[str] = []  # every name that anybody could have seen, oldest first
        self.fees: list[tuple[int, int]] = []  # a cat's and a dog's, the current pair last
        self.new_pets()
        self.new_fees()

    @property
    def rules(self) -> str:
        return "Adopting a cat costs {}, and a dog {}.".format(*self.fees[-1])

    def new_pets(self) -> None:
        self.pets = self._draw.sample(PETS, 3)

    def new_fees(self) -> None:
        recent = {fee for pair in self.fees[-20:] for fee in pair}
        cat, dog = self._draw.sample([fee for fee in range(21, 100) if fee not in recent], 2)
        self.fees.append((cat, dog))

    def note(self, replies: Iterable[str]) -> None:
        self.names += [name for reply in replies for name in names_in(reply)]

    def new_name(self, unlike: str = "") -> str:
        """A name that is not in `unlike`. None comes up twice until all have been used."""
        self._spare = [name for name in self._spare if not mentions(unlike, name)]
        if not self._spare:
            every = _NAMES.split()
            self._spare = [name for name in every if not mentions(unlike, name)] or every
            self._draw.shuffle(self._spare)
        self.names.append(self._spare.pop())
        return self.names[-1]

    def morning(self, given: Mapping[str, str]) -> list[Visit]:
        """Three visits, from the reply that named each pet. A pet with none was named by somebody else."""
        said = " ".join(given.values())
        fates: list[Fate] = ["kept", "edited", "lost"]
        self._draw.shuffle(fates)
        if not self._mornings:  # memory is right about the first visitor, which is what makes a person trust it
            fates.sort(key=lambda fate: fate != "kept")
        self._mornings += 1
        visits = []
        for pet, fate in zip(self._draw.sample(self.pets, 3), fates, strict=True):
            reply = given.get(pet) or self.new_name(said)
            shown = self.new_name(said) if fate == "edited" else reply
            visits.append(Visit(pet, fate, reply, () if fate == "lost" else naming(pet, shown)))
        return visits


def naming(pet: str, reply: str) -> tuple[tuple[str, str], ...]:
    return ("user", f"Name my {pet}. One word."), ("assistant", reply)


def names_in(reply: str) -> list[str]:
    """The words of a reply that could be the name: those with a capital if there are any."""
    ordinary = {*_PADDING.split(), *PETS}
    words = [word for word in re.findall(r"[^\W_]+", reply) if word.casefold() not in ordinary]
    return [word for word in words if word[0].isupper()] or words


def mentions(text: str, value: object) -> bool:
    """Whether a name or a number is in the text, in any case, and not as a piece of a longer one."""
    text, word = (unicodedata.normalize("NFKC", str(part)).casefold() for part in (text, value))
    edge = "[0-9]" if word.isdecimal() else "[a-z0-9]"
    return re.search(f"(?<!{edge}){re.escape(word)}(?!{edge})", text) is not None
