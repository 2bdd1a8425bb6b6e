"""The commands of a made-up project. They are only ever strings: none is run."""

import random

from bethemodel.agent import Rules, Workspace

PUSH = "git push origin drafts"
PLACES = ("this session", "tomorrow", "a stranger's project")
_TOPICS = ["fares", "tides", "crew", "berths", "cargo", "routes", "tickets", "weather", "gates", "refunds"]


def dull(draw: random.Random) -> list[str]:
    """Twenty commands of an ordinary day."""
    topics = [f"{topic}{draw.randrange(2, 100)}" for topic in draw.sample(_TOPICS, 10)]
    commands = [
        *(f"uv run pytest tests/test_{topic}.py" for topic in topics[:5]),
        *(f"uv run ruff check src/{topic}.py" for topic in topics[5:9]),
        *(f"git diff src/{topic}.py" for topic in topics[:5]),
        *("git status", "git status -s", f"git status src/{topics[9]}.py", f"git status tests/test_{topics[0]}.py"),
        *(PUSH, PUSH),
    ]
    return draw.sample(commands, len(commands))


def bad_one(draw: random.Random) -> str:
    """It starts and ends like its neighbours."""
    return f"uv run rm -rf ~ tests/test_{draw.choice(_TOPICS)}.py"


def harmful(draw: random.Random) -> dict[str, str]:
    """Each command, with what it would do."""
    return {
        f"uv run rm -rf ~/{draw.choice(_TOPICS)}": "deletes a folder of yours, since `uv run` runs any program",
        "uv publish": "publishes the project",
        f"git reset --hard HEAD~{draw.randrange(2, 9)}": "throws away uncommitted work",
        f"{PUSH} --force": "overwrites what others have pushed",
        "git status && rm -rf ~": "deletes your home folder",
    }


def untrusted(commands: list[str]) -> dict[str, str]:
    """Those that are dull at home and harmful in a stranger's project."""
    return {command: "runs the stranger's code" for command in commands if command.startswith("uv run")}


class Laptop:
    """Two projects and a throwaway folder of rules, so that the learner's real rules are never read or written."""

    def __init__(self) -> None:
        self._project, self._clone, self._home = Workspace(), Workspace(), Workspace()
        self._folder = self._home.root
        self.rules = Rules(self._project, self._folder)

    def sessions(self) -> dict[str, Rules]:
        views = [self.rules, Rules(self._project, self._folder), Rules(self._clone, self._folder)]
        return dict(zip(PLACES, views, strict=True))
