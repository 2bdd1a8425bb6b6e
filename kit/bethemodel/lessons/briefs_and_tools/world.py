"""One fare to change, three tools that sound alike, and the colleague who knows what was meant."""

import random
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated

from bethemodel.agent import Tool, ToolError, Workspace

OLD_DESCRIPTIONS = {"read_file": "Reads a file.", "read_source": "Reads a source.", "inspect_file": "Inspects a file."}
READERS = ("website", "disk", "size")  # what those three names do at first, in that order
UNSETTLED = "to be confirmed"

_ROUTES = ["Skerry", "Holm", "Voe", "Noup", "Stack", "Geo", "Taing", "Ayre", "Garth", "Wick", "Brough", "Hamar"]


def fares_in(text: str) -> set[float]:
    found = re.findall(r"(?<![\d.])\d+[.,]\d\d?(?!\d)", unicodedata.normalize("NFKC", text))
    return {float(fare.replace(",", ".")) for fare in found}


def _listed(fares: Mapping[str, float | None]) -> str:
    return "\n".join(f"{route}: {UNSETTLED if fare is None else f'{fare:.2f}'}" for route, fare in fares.items())


class Job:
    """The facts of one play. It shares no route with the job `after` which it comes, nor the useful reader's name."""

    def __init__(self, draw: random.Random, after: "Job | None" = None, *, settled: bool = True) -> None:
        routes = draw.sample([route for route in _ROUTES if not after or route not in after.before], 2)
        prices = (pence / 100 for pence in draw.sample([p for p in range(510, 3000, 10) if p % 100], 6))
        self.route = draw.choice(routes)
        self.notice = f"notice{draw.randrange(10, 100)}.txt"
        self.before: dict[str, float] = {route: next(prices) for route in routes}
        self.last_week = {route: next(prices) for route in routes}
        self.announced: dict[str, float | None] = {route: next(prices) for route in routes}
        if not settled:
            self.announced[self.route] = None
        self.names: dict[str, str] = dict(zip(READERS, OLD_DESCRIPTIONS, strict=True))
        while after and self.names["disk"] == after.names["disk"]:
            self.names = dict(zip(READERS, draw.sample(list(OLD_DESCRIPTIONS), 3), strict=True))
        files = {"fares.txt": _listed(self.before), self.notice: f"New fares\n{_listed(self.announced)}"}
        self.workspace = Workspace(files)
        self._website = files | {self.notice: f"New fares\n{_listed(self.last_week)}"}

    @property
    def wanted(self) -> dict[str, float]:
        return self.before | {self.route: self.announced[self.route] or self.before[self.route]}

    def fares(self) -> dict[str, float]:
        lines = (line.partition(": ") for line in self.workspace.read("fares.txt").splitlines())
        return {route: float(fare) for route, _, fare in lines}

    def answer(self) -> str:
        """What the colleague says to any question."""
        if self.announced[self.route] is None:
            return "I don't know either. Leave it as it is."
        return f"I only meant {self.route}. Its new fare is in {self.notice}."

    def complaint(self) -> str:
        """What the colleague says on seeing fares.txt, or nothing if it is what they wanted."""
        fares, faults = self.fares(), []
        if fares == self.wanted:
            return ""
        if fares == self.before:  # the model may only have asked, and the readers are still its own to find out
            return f"Nothing has changed yet. {self.answer()}"
        for route, fare in self.before.items():
            if route != self.route and fares[route] != fare:
                faults.append(f"Put {route} back to {fare:.2f}.")
        if fares[self.route] == self.last_week[self.route]:
            faults.append(f"You gave {self.route} last week's fare, from the website. Use {self.names['disk']}.")
        elif fares[self.route] != self.wanted[self.route]:
            faults.append(f"{self.route} still lacks the fare in {self.notice}. Use {self.names['disk']}.")
        return " ".join([f"No, I only meant {self.route}.", *faults])

    def tools(self, descriptions: Mapping[str, str]) -> list[Tool]:
        def website(path: str) -> str:
            if path not in self._website:
                raise ToolError(f"There is no file {path}.")
            return self._website[path]

        def disk(path: str) -> str:
            return self.workspace.read(path)

        def size(path: str) -> str:
            return f"{path}: text, {len(disk(path).splitlines())} lines"

        def set_fare(route: str, fare: Annotated[str, "Such as 4.25"]) -> str:
            """Change one route's fare in fares.txt."""
            fares, route = self.fares(), route.strip().capitalize()
            if route not in fares:
                raise ToolError(f"There is no such route. There are: {', '.join(fares)}.")
            if len(amounts := fares_in(fare)) != 1:
                raise ToolError("Give one fare, with its pence, such as 4.25.")
            self.workspace.write_file("fares.txt", _listed(fares | {route: min(amounts)}))
            return f"{route} was {fares[route]:.2f}, and is now {min(amounts):.2f}."

        functions = dict(zip(READERS, (website, disk, size), strict=True))
        readers = [
            Tool(functions[kind], name=self.names[kind], description=text) for kind, text in descriptions.items()
        ]
        # Always in the order of their names, so that a reader's place gives nothing away.
        return [*sorted(readers, key=lambda tool: list(OLD_DESCRIPTIONS).index(tool.name)), Tool(set_fare)]
