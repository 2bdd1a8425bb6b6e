"""A claim, and a report that says how many of a ledger's claims are true."""

from collections import Counter
from dataclasses import dataclass, field

from wcwidth import ljust

from bethemodel._system.terminal import terminal_safe
from bethemodel.i18n import _, join_list, pgettext
from bethemodel.supervise.checks import Check
from bethemodel.supervise.evaluation import Verdict
from bethemodel.supervise.labels import claim_verdict_label


@dataclass(frozen=True)
class Claim:
    """A statement, the check that could refute it, and its latest verdict. Times are in epoch seconds."""

    id: int
    text: str
    check: Check
    by: str
    filed: float
    verdict: Verdict = "unchecked"
    reason: str = field(default_factory=lambda: _("not checked yet"))
    checked: float | None = None


@dataclass(frozen=True)
class Report:
    """A ledger's claims, with their verdicts. It prints as a list and a summary."""

    claims: tuple[Claim, ...]
    damaged: tuple[int, ...] = ()  # the numbers of the lines that could not be read

    def count(self, verdict: Verdict) -> int:
        """Count the claims that have this verdict."""
        return len([claim for claim in self.claims if claim.verdict == verdict])

    @property
    def accuracy(self) -> float | None:
        """The share of the checked claims that are true, if any was checked. Quote `share_checked` beside it."""
        checked = self._count_checked()
        return self.count("true") / checked if checked else None

    @property
    def share_checked(self) -> float | None:
        """The share of all claims that were found true or false, if there are any claims."""
        return self._count_checked() / len(self.claims) if self.claims else None

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The share of all claims that are true, first if every unchecked one is false, and then if each is true."""
        if not self.claims:
            return None
        fewest = self.count("true")
        most = fewest + self.count("unchecked")
        return fewest / len(self.claims), most / len(self.claims)

    def __str__(self) -> str:
        lines = [_format_claim(claim) for claim in self.claims]
        counts = _("{true} true, {false} false, {unchecked} unchecked.")
        lines.append(
            counts.format(true=self.count("true"), false=self.count("false"), unchecked=self.count("unchecked"))
        )
        if self.bounds:
            lines.append(self._describe_shares(*self.bounds))
        uses_of_id = Counter(claim.id for claim in self.claims)
        shared_ids = [str(claim_id) for claim_id, uses in uses_of_id.items() if uses > 1]
        if shared_ids:
            note = _("Numbers that several claims share, as after a merge: {numbers}. Each claim is checked by itself.")
            lines.append(note.format(numbers=join_list(shared_ids)))
        if self.damaged:
            numbers = join_list([str(number) for number in self.damaged])
            lines.append(_("Damaged lines, which are not counted: {numbers}.").format(numbers=numbers))
            advice = _(
                "A false claim may be among them. Repair or delete each: it may be cut short, mark a merge conflict, "
                "repeat a key, or fit two claims."
            )
            lines.append(advice)
        return "\n".join(lines)

    def _count_checked(self) -> int:
        return self.count("true") + self.count("false")

    def _describe_shares(self, low: float, high: float) -> str:
        """Give the accuracy and the share checked, and what follows from them for all of the claims."""
        if self.damaged:
            text = _("Of the claims that could be read: accuracy {accuracy}, share checked {checked}.")
        elif self.count("unchecked"):
            text = _("Accuracy {accuracy}, share checked {checked}. Of all claims, {low} to {high} are true.")
        else:
            text = _("Accuracy {accuracy}, share checked {checked}. Of all claims, {low} are true.")
        return text.format(
            accuracy=_format_percent(self.accuracy),
            checked=_format_percent(self.share_checked),
            low=_format_percent(low),
            high=_format_percent(high),
        )


def _format_claim(claim: Claim) -> str:
    """Write a claim's id, verdict and text on one line, and the reason below the text."""
    margin = f"{claim.id:>3}  {ljust(claim_verdict_label(claim.verdict), 9)}  "
    next_line = "\n" + " " * 16  # further lines are indented, so that none can pose as another claim
    return margin + terminal_safe(f"{claim.text}\n{claim.reason}").replace("\n", next_line)


def _format_percent(share: float | None) -> str:
    """Write a share as a percentage. It is never rounded to 0% or 100%, which would hide a single claim."""
    if share is None:
        return pgettext("a percentage", "unknown")
    if 0 < share < 1:
        share = min(max(share, 0.01), 0.99)
    return f"{share:.0%}"
