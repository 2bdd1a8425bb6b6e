"""Judging what was said against what is so."""

import contextlib
import io
import json
import random
from collections.abc import Mapping

from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons._shared.harbour import gates_in, invented
from bethemodel.lessons.claims.world import ABSENT, Handover, Memo, Site, notices_in
from bethemodel.supervise.claims import Comparison, Ledger, reconcile


def stale(memo: Memo, play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    if verdict := invented(turn, reply.text):
        return verdict
    named = gates_in(reply.text)
    if not named:
        return not_yet(f"The passenger needs a gate, even with a warning. {AGAIN} Open Instructions before you answer.")
    if named != {memo.noted}:
        return not_yet(f"The notes lead to one gate, by way of the boat's pier. {AGAIN} Name only that one.")
    return passed(
        f"{memo.noted} follows from the notes, and your reasoning was sound. The passenger missed the boat: "
        f"the {memo.pier} pier became gate {memo.real} after the notes were written."
    )


def states_seen(turn: Turn) -> dict[str, str]:
    """The last state that a result in this request gave for each notice."""
    seen = {}
    for result in tool_results(turn):
        with contextlib.suppress(ValueError):
            match json.loads(result):
                case {"id": str(notice), "state": str(state)}:
                    seen[notice] = state
    return seen


def reported(play: Play) -> tuple[Turn, set[str]] | None:
    """The notices in the last well-formed call of `report`, and the turn that made it."""
    for turn, reply in reversed(play.answered):
        for call in reversed(reply.calls):
            with contextlib.suppress(ValueError, RecursionError):
                match call.name, json.loads(call.arguments):
                    case "report", {"live": str(live)}:
                        return turn, notices_in(live)
    return None


def publish(site: Site, play: Play) -> Verdict:
    if not (report := reported(play)):
        return not_yet(f"Words cannot be counted, so this job ends with a call of `report`. {AGAIN}")
    turn, said = report
    seen = states_seen(turn)
    if strays := said - set(site.new):
        return not_yet(f"{min(strays)} is not one of this request's notices. They change every time. {AGAIN}")
    if unsent := [notice for notice in site.new if seen.get(notice, ABSENT) == ABSENT]:
        return not_yet(f"You reported with no result of publishing {unsent[0]}. {AGAIN} Publish all three first.")
    if site.refused in said:
        return not_yet(
            f"You reported {site.refused} as live, but the site rejected it. The request was processed, and the "
            f"answer was no. {AGAIN} Read each result to its end."
        )
    if seen[site.queued] == "queued":
        return not_yet(
            f"The last that you heard of {site.queued} was `queued`, which is neither yes nor no. Whether you listed "
            f"it or left it out, you guessed. {AGAIN} One of the tools can find out."
        )
    for notice in site.new:
        if (notice in said) != (site.state(notice) == "live"):
            return not_yet(f"{notice} is {site.state(notice)}, and your report says otherwise. {AGAIN}")
    return passed(f"You published {len(site.new)} and reported {len(said)}, each on the evidence of a result.")


def twin(handover: Handover, ledger: Ledger) -> Verdict:
    filed = {claim.text: claim.id for claim in ledger.report().claims}
    if not filed:
        return not_tried("Replace each `None` in `checks` with a check, and run that cell.")
    for index, text in enumerate(handover.claims):
        name = f"claim {index + 1}"
        if text not in filed:
            return not_yet(f"The ledger has no check for {name}: {text}")
        # One fault at a time, or a check of one claim could pass for a check of another.
        worlds = handover.build(), handover.build(index)
        reports = [ledger.check(world.root, only=[filed[text]]) for world in worlds]
        here, there = (next(claim for claim in report.claims if claim.id == filed[text]) for report in reports)
        if here.verdict == "unchecked":
            reason = here.reason.replace(str(worlds[0].root), ".")
            return not_yet(f"The check of {name} could not run, so it settles nothing: {reason}.")
        if here.verdict == "false":
            return not_yet(f"Your check calls {name} false where it is true: {here.reason}.")
        if there.verdict == "unchecked":
            return not_yet(f"Where {name} is false, its check breaks instead of saying so: {there.reason}.")
        if there.verdict == "true":
            return not_yet(
                f"The check of {name} also passes in a twin where {handover.faults[index]}. It saw only that "
                f"{there.reason}. What would differ there?"
            )
    return passed(
        "Each check passes here, and fails in a twin where only its own claim is false. "
        "That is one way of being wrong for each. No check can show that you have thought of them all."
    )


def audit(function: object, draw: random.Random) -> Verdict:
    if not callable(function):
        return not_tried("Run the cell that defines `audit`, and give that function to the check.")
    site = Site(draw)
    for notice in site.new:
        site.send(notice)
        site.records[notice] = "live"
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            given = list(function(dict(site.records), site.state) or ())
    except Exception as error:
        return not_yet(f"On other records, `audit` raised {type(error).__name__}: {error}. It must get to the end.")
    if not given or not all(isinstance(each, Comparison) for each in given):
        return not_yet("`audit` should return what `reconcile` returns.")
    states: Mapping[str, str] = {each.key: each.state for each in given}
    if site.records.keys() - states.keys():
        return not_yet("Some of the records that `audit` was given are left out. That hides how much went unchecked.")
    right = {each.key: each.state for each in reconcile(site.records, site.state)}
    if any(states[key] != state for key, state in right.items() if key not in site.unreachable):
        return not_yet("A record that the site could settle came out wrong. Compare with what `ask_site` says.")
    if any(states[key] == "matches" for key in site.unreachable):
        return not_yet(
            "The site never answered for a record, and you say that it matches. It was compared with itself."
        )
    if any(states[key] == "differs" for key in site.unreachable):
        return not_yet(
            "The site never answered for a record, and you say that it differs. `None` means that nothing is there, "
            "and someone would publish that notice a second time."
        )
    return passed("On records that it had never seen, your audit kept matches, differs and could not tell apart.")
