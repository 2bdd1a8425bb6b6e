"""Checking a value against a stranger's JSON Schema, in plain words, without fetching or freezing."""

import functools
import itertools
import math
import time
from collections.abc import Iterator
from typing import Any

import jsonschema
import referencing
import regex
from jsonschema.exceptions import ValidationError, best_match

from bethemodel.core.json_text import compact_json

_SECONDS, _MAX_PROBLEMS = 0.5, 8
_MAX_PATTERN, _MAX_UNROLLED = 5000, 500_000  # characters

_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_BOUNDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "pattern": "must match the pattern {}",
    "const": "must be {}",
}


def problems(value: Any, schema: Any, subject: str) -> list[str]:
    """Sentences that say how `value` breaks `schema`. `subject` names the value as a whole."""
    deadline = time.monotonic() + _SECONDS

    def timed(check: Any, *arguments: Any) -> Any:
        if time.monotonic() > deadline:
            raise TimeoutError
        return check(*arguments)

    base = jsonschema.Draft202012Validator
    keywords = {**base.VALIDATORS, "pattern": _pattern}
    extend: Any = jsonschema.validators.extend
    bounded = extend(base, {name: functools.partial(timed, check) for name, check in keywords.items()})
    try:
        errors = bounded(_tamed(schema), registry=referencing.Registry()).iter_errors(value)
        found = [text for error in itertools.islice(errors, _MAX_PROBLEMS) for text in _explain(error, subject)]
    except Exception:  # a schema can be wrong in endless ways, and none of them is the learner's doing
        return ["The schema is broken, too slow or refers to another address, so this could not be checked."]
    return list(dict.fromkeys(found))


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if not isinstance(value, str):
        return
    if _unrolled_size(pattern) > _MAX_UNROLLED:
        raise TimeoutError
    if not regex.search(pattern, value, timeout=_SECONDS):
        yield ValidationError("does not match")


def _unrolled_size(pattern: str) -> float:
    """At least the pattern's size with its repeats written out, as `regex` does before its time limit starts."""
    if len(pattern) > _MAX_PATTERN or regex.search(
        r"\(\?\w*x", pattern
    ):  # in verbose mode, a comment may hide a repeat
        return math.inf
    longest = max(map(int, regex.findall(r"(?<!\))\{(\d+)", pattern)), default=1)
    groups = [int(least or 1) + 1 for least in regex.findall(r"\)(?:\+|\{(\d+))", pattern)]
    return (len(pattern) + longest * pattern.count("{")) * math.prod(groups)


def _tamed(schema: Any) -> Any:
    """Without `$schema`, which would swap in a validator that has no time limit, or patterns that `re` would run."""
    if isinstance(schema, list):
        return [_tamed(child) for child in schema]
    if not isinstance(schema, dict):
        return schema
    dropped = {"$schema"} if isinstance(schema.get("$schema"), str) else set()
    if "patternProperties" in schema:
        dropped |= {"patternProperties", "additionalProperties", "unevaluatedProperties"}
    tamed = {key: _tamed(child) for key, child in schema.items() if key not in dropped}
    if isinstance(tamed.get("items"), list):  # a tuple, as drafts before 2020 wrote it
        tamed["prefixItems"] = tamed.pop("items")
    return tamed


def _explain(error: ValidationError, subject: str) -> list[str]:
    error = best_match([error])
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path).lstrip(".")
    name, inside = f"“{path}”" if path else subject, f"{path}." if path else ""
    rule: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "required":
            return [f"“{inside}{key}” is required, but it is missing." for key in rule if key not in value]
        case "additionalProperties":
            known = schema.get("properties", {})
            offer = f"The fields are: {_short(', '.join(known))}." if known else "There are no fields."
            return [f"“{inside}{key}” is not a known field. {offer}" for key in value if key not in known]
        case "type":
            kinds = " or ".join(_TYPES[kind] for kind in ([rule] if isinstance(rule, str) else rule))
            return [f"{name} must be {kinds}, not {_short(compact_json(value))}."]
        case "enum":
            return [
                f"{name} must be one of {_short(', '.join(map(compact_json, rule)))}, not {_short(compact_json(value))}."
            ]
        case "anyOf" | "oneOf":
            return [f"{name} does not fit exactly one of the shapes that the schema allows."]
        case str(keyword) if keyword in _BOUNDS:
            return [f"{name} {_BOUNDS[keyword].format(_short(rule if keyword == 'pattern' else compact_json(rule)))}."]
    return [f"{name} does not fit the schema: {_short(error.message)}."]


def _short(text: str) -> str:
    return text if len(text) <= 200 else text[:200] + "…"
