"""The two kinds of entry in a ledger's file: one files a claim, and the other records a verdict on it."""

from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

import pydantic

from bethemodel._system.stored_files import validate
from bethemodel.supervise.checks import Check, Command, File, Query, Text
from bethemodel.supervise.evaluation import Verdict
from bethemodel.supervise.journal import Entry
from bethemodel.supervise.report import Claim
from bethemodel.supervise.times import MAX_TIMESTAMP_S

_CHECK_TYPES: dict[str, type[Check]] = {"file": File, "text": Text, "query": Query, "command": Command}

_Timestamp = Annotated[float, pydantic.Field(ge=0, lt=MAX_TIMESTAMP_S)]


class _StoredCheck(pydantic.BaseModel, extra="allow"):
    """A check's kind. The other keys are the arguments of that kind's class, which checks them itself."""

    kind: Literal["file", "text", "query", "command"]


class _ClaimEntry(pydantic.BaseModel):
    id: pydantic.StrictInt
    text: str
    by: Any  # `Ledger.add` stores whatever it is given, such as None or a worker's number
    filed: _Timestamp
    check: _StoredCheck


class _VerdictEntry(pydantic.BaseModel):
    id: pydantic.StrictInt
    verdict: Verdict
    reason: str
    checked: _Timestamp


def claim_entry(claim: Claim) -> Entry:
    """Make the entry that files a claim."""
    kind = next(name for name, check_type in _CHECK_TYPES.items() if isinstance(claim.check, check_type))
    check = {"kind": kind, **asdict(claim.check)}
    return {"id": claim.id, "text": claim.text, "by": claim.by, "filed": claim.filed, "check": check}


def verdict_entry(claim: Claim) -> Entry:
    """Make the entry that records a claim's latest verdict."""
    return {"id": claim.id, "verdict": claim.verdict, "reason": claim.reason, "checked": claim.checked}


def read_entry(entry: Entry, earlier_claims: dict[int, Claim]) -> Claim | None:
    """Return the claim that an entry files, or an earlier claim with its new verdict. Return None if it is damaged."""
    try:
        if "verdict" in entry:
            return _read_verdict(validate(entry, _VerdictEntry, source=""), earlier_claims)
        return _read_claim(validate(entry, _ClaimEntry, source=""), earlier_claims)
    except (ValueError, TypeError):  # TypeError is for a check with a missing or an unknown key
        return None


def _read_verdict(entry: _VerdictEntry, earlier_claims: dict[int, Claim]) -> Claim | None:
    if entry.id not in earlier_claims:
        return None
    return replace(earlier_claims[entry.id], verdict=entry.verdict, reason=entry.reason, checked=entry.checked)


def _read_claim(entry: _ClaimEntry, earlier_claims: dict[int, Claim]) -> Claim | None:
    if entry.id in earlier_claims:
        return None
    arguments = entry.check.model_extra or {}
    check = _CHECK_TYPES[entry.check.kind](**arguments)
    return Claim(entry.id, entry.text, check, str(entry.by), entry.filed)
