"""A note is not a fact. A ledger takes a claim only together with a check that could refute it."""

import os
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from bethemodel.supervise import journal
from bethemodel.supervise.checks import KINDS, Check, Command, File, Query, Text

__all__ = ["Command", "File", "Ledger", "Query", "Text", "reconcile"]

Verdict = Literal["true", "false", "unchecked"]


@dataclass(frozen=True)
class Claim:
    id: int
    text: str
    check: Check
    by: str
    filed: float
    verdict: Verdict = "unchecked"
    reason: str = "not checked yet"
    checked: float | None = None


@dataclass(frozen=True)
class Report:
    claims: tuple[Claim, ...]
    damaged: tuple[int, ...] = ()  # the numbers of lines that could not be read

    def count(self, verdict: Verdict) -> int:
        return sum(claim.verdict == verdict for claim in self.claims)

    @property
    def accuracy(self) -> float | None:
        """The share of the checked claims that are true. It means little without `share_checked`."""
        checked = self.count("true") + self.count("false")
        return self.count("true") / checked if checked else None

    @property
    def share_checked(self) -> float | None:
        return (len(self.claims) - self.count("unchecked")) / len(self.claims) if self.claims else None

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The share of all claims that are true, if every unchecked one is false, and if every one is true."""
        total = len(self.claims)
        return (self.count("true") / total, (total - self.count("false")) / total) if total else None

    def __str__(self) -> str:
        lines = [f"{claim.id:>3}  {claim.verdict:<9}  {claim.text}\n{'':16}{claim.reason}" for claim in self.claims]
        lines.append(f"{self.count('true')} true, {self.count('false')} false, {self.count('unchecked')} unchecked.")
        if self.bounds:
            low, high = map(_percent, self.bounds)
            lines.append(
                f"Accuracy {_percent(self.accuracy)}, share checked {_percent(self.share_checked)}. "
                f"Of all claims, {f'{low} to {high}' if self.count('unchecked') else low} are true."
            )
        if self.damaged:
            lines.append(f"Damaged lines, which are not counted: {', '.join(map(str, self.damaged))}.")
        return "\n".join(lines)


class Ledger:
    """The claims in one file. Their checks run in the folder that holds it, unless another is given."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()

    def add(self, text: str, check: Check | None = None, *, by: str = "") -> Claim:
        """File a claim, without running its check. It is on the disk when this returns."""
        if not isinstance(text, str) or not text.strip():
            raise ValueError("Say what is claimed.")
        if not isinstance(check, Check):
            raise ValueError("Refused: nothing could refute this claim. Give it a file, text, query or command check.")
        kind = next(name for name, kind in KINDS.items() if isinstance(check, kind))
        with journal.writing(self.path):
            taken = [entry.get("id") for _, entry in journal.read(self.path) if entry]
            claim = Claim(max((n for n in taken if isinstance(n, int)), default=0) + 1, text, check, by, time.time())
            entry = {"id": claim.id, "text": text, "by": by, "filed": claim.filed}
            journal.append(self.path, entry | {"check": {"kind": kind, **asdict(check)}})
        return claim

    def report(self) -> Report:
        """Every claim, with the verdict that it last got. Nothing is run."""
        claims: dict[int, Claim] = {}
        damaged = []
        for number, entry in journal.read(self.path):
            try:
                claim = _applied(entry or {}, claims)
                claims[claim.id] = claim
            except (KeyError, TypeError, ValueError):
                damaged.append(number)
        return Report(tuple(claims.values()), tuple(damaged))

    def check(
        self, folder: str | os.PathLike[str] | None = None, *, only: Collection[int] = (), commands: bool = True
    ) -> Report:
        """Run the checks now. The verdicts are recorded unless a `folder` is given, since that is another world."""
        before = self.report()
        if strays := set(only) - {claim.id for claim in before.claims}:
            raise ValueError(f"{self.path} has no claim {min(strays)}.")
        claims = []
        for claim in before.claims:
            if (only and claim.id not in only) or (isinstance(claim.check, Command) and not commands):
                claims.append(replace(claim, verdict="unchecked", reason="left out of this run", checked=None))
                continue
            verdict, reason = _tested(claim.check, self.path.parent if folder is None else Path(folder))
            result: dict[str, Any] = {"verdict": verdict, "reason": reason, "checked": time.time()}
            claims.append(replace(claim, **result))
            if folder is None:
                with journal.writing(self.path):
                    journal.append(self.path, {"id": claim.id, **result})
        return Report(tuple(claims), before.damaged)


def _tested(check: Check, folder: Path) -> tuple[Verdict, str]:
    try:
        if not folder.is_dir():
            return "unchecked", f"there is no folder {folder}"
        held, seen = check._run(folder)
    except OSError as error:
        return "unchecked", f"{Path(error.filename or folder).name}: {error.strerror}"
    except ValueError as error:
        return "unchecked", str(error)
    return "true" if held else "false", seen


def _applied(entry: dict[str, Any], claims: dict[int, Claim]) -> Claim:
    """The claim that a line files, or the one that it gives a verdict to."""
    if entry.get("verdict") in ("true", "false", "unchecked"):
        checked = float(entry["checked"])
        return replace(claims[entry["id"]], verdict=entry["verdict"], reason=str(entry["reason"]), checked=checked)
    if not isinstance(entry["id"], int) or entry["id"] in claims:
        raise ValueError("the number is not a new one")
    details = dict(entry["check"])
    check = KINDS[details.pop("kind")](**details)
    return Claim(entry["id"], str(entry["text"]), check, str(entry["by"]), float(entry["filed"]))


def _percent(share: float | None) -> str:
    if share is None:
        return "unknown"
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"  # one false claim is never rounded away


@dataclass(frozen=True)
class Comparison:
    key: Any
    state: Literal["matches", "differs", "could not tell"]
    recorded: Any
    found: Any
    reason: str


def reconcile(records: Mapping[Any, Any], reality: Mapping[Any, Any] | Callable[[Any], Any]) -> list[Comparison]:
    """Compare what was written down with what is so.

    `reality` is a mapping of all that there is, or a function that looks up one key and raises if it cannot tell.
    None stands for "nothing there".
    """
    look = reality.get if isinstance(reality, Mapping) else reality
    unrecorded = [key for key in reality if key not in records] if isinstance(reality, Mapping) else []
    comparisons = []
    for key in [*records, *unrecorded]:
        recorded = records.get(key)
        try:
            found = look(key)
        except Exception as error:  # a failed look is evidence of nothing
            comparisons.append(Comparison(key, "could not tell", recorded, None, f"{type(error).__name__}: {error}"))
            continue
        reason = f"recorded {_shown(recorded)}, found {_shown(found)}"
        comparisons.append(Comparison(key, "matches" if found == recorded else "differs", recorded, found, reason))
    return comparisons


def _shown(value: object) -> str:
    return "nothing" if value is None else repr(value)
