"""Checking a value against a client's JSON Schema, and saying in plain words what is wrong with it."""

import itertools
from typing import Any

from jsonschema.exceptions import ValidationError, best_match

from bethemodel.core.json_text import compact_json
from bethemodel.desk.safe_validator import find_errors
from bethemodel.i18n import N_, _, join_list, ngettext

_MAX_ERRORS = 8
_MAX_QUOTED_CHARACTERS = 200

_TYPE_MESSAGES = {
    "string": N_("{name} must be text, not {value}."),
    "integer": N_("{name} must be a whole number, not {value}."),
    "number": N_("{name} must be a number, not {value}."),
    "boolean": N_("{name} must be true or false, not {value}."),
    "array": N_("{name} must be a list, not {value}."),
    "object": N_("{name} must be an object, not {value}."),
    "null": N_("{name} must be null, not {value}."),
}
_LIMIT_MESSAGES = {
    "minimum": N_("{name} must be at least {limit}."),
    "maximum": N_("{name} must be at most {limit}."),
    "exclusiveMinimum": N_("{name} must be more than {limit}."),
    "exclusiveMaximum": N_("{name} must be less than {limit}."),
    "const": N_("{name} must be {limit}."),
}


def schema_problems(value: Any, schema: Any, root_name: str) -> list[str]:
    """Return sentences that say how `value` breaks `schema`. They call the value as a whole `root_name`."""
    sentences: list[str] = []
    try:
        for error in itertools.islice(find_errors(value, schema), _MAX_ERRORS):
            sentences += _explain(best_match([error]), root_name)
    except Exception:  # a schema can be wrong in endless ways, and none of them is the learner's doing
        return [_("The schema is broken, too slow or refers to another address, so this could not be checked.")]
    return list(dict.fromkeys(sentences))


def quoted(name: str) -> str:
    """Put the name of a field in the language's quotation marks."""
    return _("“{name}”").format(name=name)


def _explain(error: ValidationError, root_name: str) -> list[str]:
    """Return the sentences for one error. An error about an object's keys has one for each key."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    path = "".join(steps).lstrip(".")
    prefix = f"{path}." if path else ""
    rule: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    if error.validator == "required":
        message = _("{name} is required, but it is missing.")
        return [message.format(name=quoted(f"{prefix}{key}")) for key in rule if key not in value]
    if error.validator == "additionalProperties":
        known = list(schema.get("properties", {}))
        return [_explain_unknown_key(f"{prefix}{key}", known) for key in value if key not in known]
    return [_explain_value(error, quoted(path) if path else root_name)]


def _explain_unknown_key(path: str, known: list[str]) -> str:
    if not known:
        return _("{name} is not a known field. There are no fields.").format(name=quoted(path))
    message = _("{name} is not a known field. The fields are: {fields}.")
    return message.format(name=quoted(path), fields=_shorten(join_list(known)))


def _explain_value(error: ValidationError, name: str) -> str:
    """Return the sentence for an error about one value. `name` is what to call the value."""
    rule: Any = error.validator_value
    value = _shorten(compact_json(error.instance))
    match error.validator:
        case "type":
            return _explain_type([rule] if isinstance(rule, str) else rule, name, value)
        case "enum":
            choices = _shorten(join_list([compact_json(choice) for choice in rule]))
            return _("{name} must be one of {choices}, not {value}.").format(name=name, choices=choices, value=value)
        case "anyOf" | "oneOf":
            return _("{name} does not fit exactly one of the shapes that the schema allows.").format(name=name)
        case "pattern":
            return _("{name} must match the pattern {pattern}.").format(name=name, pattern=_shorten(rule))
        case "minLength" | "maxLength" | "minItems" | "maxItems" as keyword:
            return _length_message(keyword, int(rule)).format(name=name, count=int(rule))
        case str(keyword) if keyword in _LIMIT_MESSAGES:
            return _(_LIMIT_MESSAGES[keyword]).format(name=name, limit=_shorten(compact_json(rule)))
    return _("{name} does not fit the schema: {reason}.").format(name=name, reason=_shorten(error.message))


def _explain_type(types: list[str], name: str, value: str) -> str:
    if len(types) == 1:
        return _(_TYPE_MESSAGES[types[0]]).format(name=name, value=value)
    message = _("{name} must have one of the types {types}, and {value} does not.")
    return message.format(name=name, types=_shorten(join_list(types)), value=value)


def _length_message(keyword: str, count: int) -> str:
    """Return the message for a limit on the length of a string or a list."""
    if keyword == "minLength":
        return ngettext(
            "{name} must have at least {count} character.", "{name} must have at least {count} characters.", count
        )
    if keyword == "maxLength":
        return ngettext(
            "{name} must have at most {count} character.", "{name} must have at most {count} characters.", count
        )
    if keyword == "minItems":
        return ngettext("{name} must have at least {count} item.", "{name} must have at least {count} items.", count)
    return ngettext("{name} must have at most {count} item.", "{name} must have at most {count} items.", count)


def _shorten(text: str) -> str:
    return text if len(text) <= _MAX_QUOTED_CHARACTERS else text[:_MAX_QUOTED_CHARACTERS] + "…"
