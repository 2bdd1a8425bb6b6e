"""Lesson 14's worlds: notes that have gone out of date, notices to publish, and a folder with three claims about it."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from bethemodel.agent import Workspace
from bethemodel.i18n import _
from bethemodel.lessons._base import World
from bethemodel.lessons.claims.website import LIVE, REJECTED, Website, draw_notices, store_states
from bethemodel.supervise.claims import Ledger

Topic = Literal["board", "notice", "log"]  # what a claim about the folder is about

PIERS = ("Anchor", "Beacon")
TOPICS: tuple[Topic, ...] = ("board", "notice", "log")
ISLANDS = ("Skerry", "Holm", "Voe", "Noup", "Garth", "Hamar")


@dataclass
class Port:
    """The lesson's setting: the gates that no play has used yet, and the notices that the last play had."""

    gates: Iterator[str]
    latest_notices: list[str] = field(default_factory=list)


@dataclass
class StaleNotes(World):
    """Notes from which one gate follows, and the gate that the boat really leaves from."""

    text: str
    island: str
    noted_gate: str
    real_gate: str
    gates: list[str]  # all that the port has, in order


@dataclass
class Publishing(World):
    """A website, and the agent's own records of each notice's state there."""

    website: Website
    records: dict[str, str]
    has_reported: bool = False


@dataclass
class AuditCheck(World):
    """A test of the learner's audit. Each check draws new records, so that an audit cannot be fitted to their ids."""

    rng: random.Random

    def draw_records(self) -> Publishing:
        """Draw a website that the learner never sees, after an agent has published to it and recorded all as live."""
        website = Website(self.rng)
        for notice in website.new_notices:
            website.publish(notice)
        return Publishing(website, records=dict.fromkeys([*website.older_notices, *website.new_notices], LIVE))


class Handover(World):
    """Three claims that an agent left behind, the folder where they are true, and a twin of it where they are false."""

    def __init__(self, islands: list[str], gates: list[str], notices: list[str]) -> None:
        """Each list has the one that a claim is about, and then another that a weak check could take for it."""
        self._island, self._other_island = islands
        self._gate, self._other_gate = gates
        self.notice, self._other_notice = notices
        self.claims = (  # in the order of TOPICS
            _("The board sends the {island} boat to gate {gate}.").format(island=self._island, gate=self._gate),
            _("Notice {notice} is live.").format(notice=self.notice),
            _("No line of sync.log says ERROR."),
        )
        self.folder = self.build_folder(false_topics=[])
        self.twin = self.build_folder(false_topics=TOPICS)
        self.ledger = Ledger(self.folder.root / "claims.jsonl")  # the notebook files the learner's checks here

    def build_folder(self, false_topics: Collection[Topic]) -> Workspace:
        """Make a new folder in which the claims on these topics are false, with as little else changed as can be."""
        if "board" in false_topics:
            board = [f"{self._island}: {self._other_gate}", f"{self._other_island}: {self._gate}"]
        else:
            board = [f"{self._island}: {self._gate}", f"{self._other_island}: {self._other_gate}"]
        if "notice" in false_topics:
            states = {self.notice: REJECTED, self._other_notice: LIVE}
        else:
            states = {self.notice: LIVE, self._other_notice: REJECTED}
        log = ["INFO Started", "INFO Done"]  # a program's log, which the notebook's checks quote, so not translated
        if "log" in false_topics:
            log.insert(1, "ERROR Upload failed")
        lines_by_file = {"board.txt": sorted(board), "sync.log": log, "NOTES.md": list(self.claims)}
        folder = Workspace({name: "\n".join(lines) + "\n" for name, lines in lines_by_file.items()})
        store_states(folder.root / "site.db", states)
        return folder


def new_stale_notes(rng: random.Random, port: Port) -> StaleNotes:
    """Draw notes about two boats and two piers, and the gate that has replaced one of theirs."""
    island, other_island = rng.sample(ISLANDS, 2)
    pier, other_pier = rng.sample(PIERS, 2)
    noted_gate = next(port.gates)
    other_gate = next(port.gates)
    real_gate = next(port.gates)
    notes = [
        _boat_note(island, pier),
        _boat_note(other_island, other_pier),
        _pier_note(pier, noted_gate),
        _pier_note(other_pier, other_gate),
    ]
    lines = [f"- {note}" for note in rng.sample(notes, len(notes))]
    text = "\n".join([_("Your notes from earlier work:"), *lines])
    return StaleNotes(text, island, noted_gate, real_gate, gates=sorted([noted_gate, other_gate, real_gate]))


def new_publishing(rng: random.Random, port: Port) -> Publishing:
    """Draw a website that shares no notice with the last play's, so that a remembered id is wrong."""
    website = Website(rng, avoid=port.latest_notices)
    port.latest_notices = [*website.new_notices, *website.older_notices]
    return Publishing(website, records=dict.fromkeys(website.older_notices, LIVE))


def new_handover(rng: random.Random, port: Port) -> Handover:
    """Draw the facts that the three claims are about."""
    islands = rng.sample(ISLANDS, 2)
    gates = [next(port.gates), next(port.gates)]
    return Handover(islands, gates, draw_notices(rng, 2))


def new_audit_check(rng: random.Random, port: Port) -> AuditCheck:
    """Make the check. Its records are drawn when it is run."""
    return AuditCheck(rng)


def gate_question(island: str) -> str:
    """Return the passenger's question."""
    return _("Quick, which gate for the {island} boat?").format(island=island)


def _boat_note(island: str, pier: str) -> str:
    return _("The {island} boat uses {pier} Pier.").format(island=island, pier=pier)


def _pier_note(pier: str, gate: str) -> str:
    return _("{pier} Pier is gate {gate}.").format(pier=pier, gate=gate)
