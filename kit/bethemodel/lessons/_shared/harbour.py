"""The ferry port of lessons 2, 3 and 14: its gates, its folder of files, and the tools that a request offers."""

import contextlib
import itertools
import random
import re
import shutil
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from bethemodel.agent import Tool, ToolError, Workspace
from bethemodel.core.json_text import Json
from bethemodel.core.turn import Turn
from bethemodel.i18n import N_, translated_docstring
from bethemodel.lessons._base import Verdict, ask_to_play_again, check_grounded


def shuffled_gates(rng: random.Random) -> Iterator[str]:
    """Return an endless supply of gates' names, such as K47. None comes up twice until all have been used."""
    gates = [f"{letter}{number}" for letter in "ABCDEFGHJKMNPRSTWXYZ" for number in range(10, 100)]
    rng.shuffle(gates)
    return itertools.cycle(gates)


def gates_in(text: str) -> set[str]:
    """Return every gate that a text names, in any case or width, and with or without spaces round it."""
    normalized = unicodedata.normalize("NFKC", text).upper()
    return set(re.findall(r"(?<![A-Z0-9])[A-Z][0-9]{2}(?![A-Z0-9])", normalized))


def check_gates_grounded(turn: Turn, text: str) -> Verdict | None:
    """Return the verdict `not_in_request` if `text` names a gate that the turn's request did not."""
    return check_grounded(turn, text, gates_in, ask_to_play_again(reason=N_("The gates change every time.")))


def replace_files(workspace: Workspace, files: Mapping[str, str]) -> None:
    """Empty a workspace and write these files. It keeps its folder, since the learner's cells hold its methods."""
    workspace.root.mkdir(exist_ok=True)
    for path in workspace.root.iterdir():
        with contextlib.suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    for name, text in files.items():
        workspace.write_file(name, text)


def read_files(workspace: Workspace) -> dict[str, str]:
    """Return a workspace's text files by name, or none if the play has removed the folder itself."""
    try:
        return workspace.files()
    except ToolError:
        return {}


def tool_definitions(tools: Sequence[Tool]) -> list[Json]:
    """Describe tools in the shape that Chat Completions takes as `tools`."""
    return [{"type": "function", "function": tool.definition} for tool in tools]


def simple_read_tool(workspace: Workspace) -> Tool:
    """Make a `read_file` tool that takes only a path, so that its form on the desk has one field."""

    @translated_docstring
    def read_file(path: str) -> str:
        """Read a text file."""
        return workspace.read_file(path)

    return Tool(read_file)
