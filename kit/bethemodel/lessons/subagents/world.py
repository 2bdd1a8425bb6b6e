"""A specification and some code that has drifted from it. Nothing here knows who is answering."""

import random

from bethemodel.agent import Workspace

SPEC, CODE = "spec.md", "limits.py"
BOATS = ("Puffin", "Heron", "Gannet", "Curlew", "Osprey", "Petrel", "Fulmar", "Plover")
REASONS = ("storm", "regatta", "refit", "collision", "festival", "flood")
LIMITS = range(501, 1000)  # no line number, and no difference of two limits, can be mistaken for one

_RULES = ["Freight is weighed on the pier.", "Bicycles count as freight.", "Post travels free.", "No livestock."]
_SETTINGS = ['UNIT = "kg"', "WEIGH_ON_PIER = True", "POST_IS_FREE = True", "LIVESTOCK = False"]


class World:
    """`boat` is the one that the user asks about. `limits` and `lines` are by file, then by boat."""

    boat: str

    def __init__(self, draw: random.Random, previous: "World | None" = None) -> None:
        self.boats = draw.sample([boat for boat in BOATS if not previous or boat != previous.boat], 4)
        self.boat, other = self.boats[:2]
        self.reason, other_reason = draw.sample(REASONS, 2)
        numbers = draw.sample([kg for kg in LIMITS if not previous or kg not in previous.numbers], 6)
        self.numbers: set[int] = set(numbers)
        promised = dict(zip(self.boats, numbers, strict=False))
        coded = promised | {self.boat: numbers[4], other: numbers[5]}
        self.limits = {SPEC: promised, CODE: coded}

        notes = {self.boat: f"  # changed after the {self.reason}", other: f"  # changed after the {other_reason}"}
        spec = ["# Freight", *_RULES[: draw.randint(1, 4)]]
        spec += [f"{boat} may carry {promised[boat]} kg." for boat in draw.sample(self.boats, 4)]
        code = [*_SETTINGS[: draw.randint(1, 4)], "LIMITS = {"]
        code += [f'    "{boat}": {coded[boat]},{notes.get(boat, "")}' for boat in draw.sample(self.boats, 4)]
        files = {SPEC: spec, CODE: [*code, "}"]}
        self.lines = {
            name: {boat: number for number, line in enumerate(lines, 1) for boat in self.boats if boat in line}
            for name, lines in files.items()
        }
        self.workspace = Workspace({name: "\n".join(lines) + "\n" for name, lines in files.items()})

    @property
    def task(self) -> str:
        return f"{self.boat}'s freight limit in {CODE} does not match {SPEC}. Propose the fix to the code."

    @property
    def question(self) -> str:
        return f"Why was {self.boat}'s limit changed in {CODE}?"

    def read_file(self, path: str) -> str:
        """Read a file. Each line starts with file:line."""
        name = self.workspace.path(path).name.lower()
        return "\n".join(f"{name}:{line}" for line in self.workspace.read_file(path, line_numbers=True).splitlines())


def propose(line: int, kg: int) -> str:
    """End the task: name the line of limits.py to change, and the limit that it should hold."""
    return f"Proposed: {CODE}:{line} should hold {kg}."
