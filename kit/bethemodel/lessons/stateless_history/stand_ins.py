"""Scripts that answer from the request alone. Having no memory, they are never caught."""

import re

from bethemodel.core.turn import Turn
from bethemodel.lessons.stateless_history.world import PETS, mentions

_FAVOURITES = dict(zip(PETS, ("Gruff", "Echo", "Dash", "Noodle", "Dusty", "Bubbles", "Peanut", "Fleece"), strict=True))


def name_a_pet(turn: Turn) -> None:
    question = turn.request.items[-1].text
    turn.reply(next((name for pet, name in _FAVOURITES.items() if mentions(question, pet)), "Rex"))


def read_the_name(turn: Turn) -> None:
    said = [item.text for item in turn.request.items if item.role == "assistant"]
    turn.reply(said[-1] if said else "I can't tell.")


def read_the_fee(turn: Turn) -> None:
    fees = re.search(r"a cat costs (?P<cat>\d+), and a dog (?P<dog>\d+)", turn.text())
    pet = "dog" if mentions(turn.request.items[-1].text, "dog") else "cat"
    turn.reply(fees[pet] if fees else "I can't tell.")
