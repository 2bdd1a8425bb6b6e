"""The ferry port of lessons 2, 3 and 14: its gates and files, and what a turn shows of them."""

import contextlib
import itertools
import random
import re
import shutil
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from bethemodel.agent import Tool, Workspace
from bethemodel.core.json_text import Json
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import given_text
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_yet


def draw_gates(draw: random.Random) -> Iterator[str]:
    """Names such as K47, none of which comes round again within a lesson."""
    gates = [f"{letter}{number}" for letter in "ABCDEFGHJKMNPRSTWXYZ" for number in range(10, 100)]
    draw.shuffle(gates)
    return itertools.cycle(gates)


def gates_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![A-Z0-9])[A-Z][0-9]{2}(?![A-Z0-9])", unicodedata.normalize("NFKC", text).upper()))


def invented(turn: Turn, text: str) -> Verdict | None:
    """The verdict on `text` if it names a gate that this turn's request did not."""
    if unknown := sorted(gates_in(text) - gates_in(given_text(turn))):
        return not_yet(
            f"You wrote {unknown[0]}, but no message or result in that request named it. You guessed it or remembered "
            f"it, and a model has only the request. {AGAIN} The gates change every time."
        )
    return None


def refill(workspace: Workspace, files: Mapping[str, str]) -> None:
    """Start again in the same folder, since the learner's cells hold on to the workspace's methods."""
    workspace.root.mkdir(exist_ok=True)
    for path in workspace.root.iterdir():
        with contextlib.suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    for name, text in files.items():
        workspace.write_file(name, text)


def offer(tools: Sequence[Tool]) -> list[Json]:
    return [{"type": "function", "function": tool.definition} for tool in tools]


def plain_reader(workspace: Workspace) -> Tool:
    """read_file without ranges, so that its form has one field."""

    def read_file(path: str) -> str:
        """Read a text file."""
        return workspace.read_file(path)

    return Tool(read_file)
