"""A task for a relay: each file leads to the next, so that nobody can finish it alone in one turn."""

import random
import re
from dataclasses import dataclass

_PIERS = ("north", "south", "east", "west", "old", "new")
_BOATS = ("heron", "petrel", "skua", "tern", "puffin", "gannet")


@dataclass(frozen=True)
class Errand:
    files: dict[str, str]
    task: str
    time: str

    def done(self, files: dict[str, str]) -> bool:
        """Whether the sign has the right time, and no other. This only reads what strangers wrote."""
        return set(re.findall(r"\d\d:\d\d", files.get("sign.txt", ""))) == {self.time}


def draw(seed: int | str | None = None) -> Errand:
    chance = random.Random(seed)
    piers, boats = chance.sample(_PIERS, 3), chance.sample(_BOATS, 3)
    times = [f"{minutes // 60}:{minutes % 60:02}" for minutes in chance.sample(range(600, 1300, 5), 3)]
    files = {"today.txt": f"Today's ferry leaves from the {piers[0]} pier. See piers/{piers[0]}.txt.\n"}
    for pier, boat, time in zip(piers, boats, times, strict=True):
        files[f"piers/{pier}.txt"] = f"The {boat.title()} is moored here. See boats/{boat}.txt.\n"
        files[f"boats/{boat}.txt"] = f"The {boat.title()} sails at {time}.\n"
    return Errand(files, "Write the time of today's ferry in sign.txt, then tell me. Start from today.txt.", times[0])
