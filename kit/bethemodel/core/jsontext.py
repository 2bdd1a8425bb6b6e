"""Reading JSON that somebody else wrote."""

import json
import math
import re
from typing import Any

Json = dict[str, Any]

MAX_NESTING = 200

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def whole(text: str) -> str:
    """Replace halves of an emoji, which cannot be encoded and would break a page or a file."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_json(text: str) -> Any:
    """Parse strict JSON into a value that is safe to show and to write again, or raise ValueError saying why not."""
    too_deep = f"it is nested more than {MAX_NESTING} levels deep"
    try:
        value = json.loads(text, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError(too_deep) from None
    if _nesting(value) > MAX_NESTING:
        raise ValueError(too_deep)
    return _mended(value) if _ESCAPED_SURROGATE.search(text) else value


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def pretty(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def _finite(spelling: str) -> float:
    number = float(spelling)
    if not math.isfinite(number):
        raise ValueError(f"{spelling[:20]} is not a number that JSON can hold")
    return number


def _nesting(value: Any) -> int:
    depth, level = 0, [value]
    while level := [node for node in level if isinstance(node, (dict, list))]:
        depth += 1
        level = [child for node in level for child in (node.values() if isinstance(node, dict) else node)]
    return depth


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return whole(value)
    if isinstance(value, list):
        return [_mended(child) for child in value]
    if isinstance(value, dict):
        return {whole(key): _mended(child) for key, child in value.items()}
    return value
