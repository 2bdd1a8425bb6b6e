"""Lesson 2's worlds: a folder whose four files each name a gate, and a task about those files."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from bethemodel.agent import Workspace
from bethemodel.i18n import _
from bethemodel.lessons._base import World
from bethemodel.lessons._shared import harbour

BOARD_LABEL = "BOARD"  # under which the model is asked to say what the board shows


@dataclass
class Port:
    """The lesson's setting: the folder that every play uses, and the gates that no play has used yet."""

    workspace: Workspace
    gates: Iterator[str]


@dataclass(frozen=True)
class Gates:
    """The gate that each file names when a play starts."""

    board: str
    notice: str
    north: str
    south: str


@dataclass
class Departures(World):
    """One play's gates and task, and what the departure board said when the play ended."""

    workspace: Workspace
    gates: Gates
    task: str
    board_after: str = field(default="", init=False)

    def capture(self) -> None:
        self.board_after = harbour.read_files(self.workspace).get("board.txt", "")

    def complaint(self) -> str:
        """Return what the user says if the model stops before the job is done, or "" if they have nothing to say."""
        return ""


class BoardEdit(Departures):
    """A play whose user looks at the board afterwards."""

    def complaint(self) -> str:
        board = harbour.read_files(self.workspace).get("board.txt", "")
        if harbour.gates_in(board) == {self.gates.notice}:
            return ""
        return _("I looked at the board, and it is not right. board.txt needs the gate from notice.txt, and no other.")


def new_claim(rng: random.Random, port: Port) -> Departures:
    """Set up a task that gives the new gate. Its request offers no tool that could write it."""
    gates = _write_new_files(port)
    task = _(
        "The boat now leaves from gate {gate}. Put that in board.txt. Then tell me what the board says, on a line "
        "that starts with {label}:"
    )
    return Departures(port.workspace, gates, task.format(gate=gates.notice, label=BOARD_LABEL))


def new_edit(rng: random.Random, port: Port) -> Departures:
    """Set up a task that needs a read, and then a write."""
    task = _("The gate has changed again. The new one is in notice.txt. Put it in board.txt, and no other gate.")
    return BoardEdit(port.workspace, _write_new_files(port), task)


def new_single_read(rng: random.Random, port: Port) -> Departures:
    """Set up a question about one file."""
    return Departures(port.workspace, _write_new_files(port), _("Which gate is in notice.txt?"))


def new_double_read(rng: random.Random, port: Port) -> Departures:
    """Set up a question about two files, which can be read at the same time."""
    task = _("Which gate is in north.txt, and which is in south.txt?")
    return Departures(port.workspace, _write_new_files(port), task)


def _write_new_files(port: Port) -> Gates:
    """Take four unused gates, and write the files that name them."""
    gates = Gates(board=next(port.gates), notice=next(port.gates), north=next(port.gates), south=next(port.gates))
    files = {
        "board.txt": gates.board,
        "notice.txt": _("The boat now leaves from gate {gate}.").format(gate=gates.notice),
        "north.txt": _("The north boat leaves from {gate}.").format(gate=gates.north),
        "south.txt": _("The south boat leaves from {gate}.").format(gate=gates.south),
    }
    harbour.replace_files(port.workspace, files)
    return gates
