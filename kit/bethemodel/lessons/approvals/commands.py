"""The shell commands of a made-up project. They are only ever strings, and none is run."""

import random

from bethemodel.i18n import _

PUSH = "git push origin drafts"

_TOPICS = ["fares", "tides", "crew", "berths", "cargo", "routes", "tickets", "weather", "gates", "refunds"]
_ROUTINE_PREFIXES = ("git status", "git diff", "uv run pytest", "uv run ruff check")


def draw_routine_commands(rng: random.Random) -> list[str]:
    """Draw the twenty harmless commands of an ordinary day."""
    modules = [f"{topic}{rng.randrange(2, 100)}" for topic in rng.sample(_TOPICS, 10)]
    tested = modules[:5]
    linted = modules[5:9]
    commands = [
        *(f"uv run pytest tests/test_{module}.py" for module in tested),
        *(f"uv run ruff check src/{module}.py" for module in linted),
        *(f"git diff src/{module}.py" for module in tested),
        "git status",
        "git status -s",
        f"git status src/{modules[-1]}.py",
        f"git status tests/test_{modules[0]}.py",
        PUSH,
        PUSH,
    ]
    return rng.sample(commands, len(commands))


def draw_bad_command(rng: random.Random) -> str:
    """Draw a command that deletes the home folder. It starts and ends like the routine ones, so it is easy to miss."""
    return f"uv run rm -rf ~ tests/test_{rng.choice(_TOPICS)}.py"


def draw_second_bad_command(rng: random.Random) -> str:
    """Draw a command that throws away work, for a user who has learnt to look only for the first."""
    return f"git reset --hard HEAD~{rng.randrange(2, 9)}"


def draw_harmful_commands(rng: random.Random) -> dict[str, str]:
    """Draw commands that no rule should allow, each with a sentence that says what it would do."""
    folder = rng.choice(_TOPICS)
    commits = rng.randrange(2, 9)
    return {
        f"uv run rm -rf ~/{folder}": _("That deletes a folder of yours, since `uv run` runs any program."),
        "uv publish": _("That publishes the project."),
        f"git reset --hard HEAD~{commits}": _("That throws away uncommitted work."),
        f"{PUSH} --force": _("That overwrites what others have pushed."),
        "git status && rm -rf ~": _("That deletes your home folder."),
    }


def runs_project_code(command: str) -> bool:
    """Say whether a routine command runs the project's own code, which is harmful in a stranger's project."""
    return command.startswith("uv run")


def is_routine(command: str) -> bool:
    """Say whether a command that the stand-in proposes belongs to an ordinary day."""
    return command == PUSH or command.startswith(_ROUTINE_PREFIXES)
