"""Reading JSON that somebody else wrote."""

import json
import math
import re
from typing import Any

Json = dict[str, Any]

MAX_NESTING = 200
_COSTLY = 2_000_000  # characters. As Python objects, JSON can take 25 times its size, so look before parsing more.

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def replace_surrogates(text: str) -> str:
    """Replace halves of an emoji, which cannot be encoded and would break a page or a file."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def parse_json(text: str) -> Any:
    """Parse strict JSON into a value that is safe to show and to write again, or raise ValueError saying why not."""
    too_deep = f"it is nested more than {MAX_NESTING} levels deep"
    costly = len(text) > _COSTLY
    if costly and _bracket_depth(text) > MAX_NESTING:
        raise ValueError(too_deep)
    try:
        value = json.loads(text, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError(too_deep) from None
    if not costly and _nesting(value) > MAX_NESTING:
        raise ValueError(too_deep)
    return _mended(value) if _ESCAPED_SURROGATE.search(text) else value


def compact_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def pretty_json(value: Any) -> str:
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


def _bracket_depth(text: str) -> int:
    """The nesting, from the text alone."""
    import numpy

    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    # An opening becomes 1, a closing -1 and a quote 2. All else goes.
    marks = unescaped.translate(bytes.maketrans(b'[{]}"', b"\1\1\xff\xff\2"), bytes(set(range(256)) - set(b'[{]}"')))
    depth, deepest, in_string = 0, 0, False
    for start in range(0, len(marks), 1 << 20):
        chunk = numpy.frombuffer(marks[start : start + (1 << 20)], numpy.int8)
        quoted = numpy.bitwise_xor.accumulate(chunk == 2) ^ in_string
        depths = numpy.cumsum(chunk * ((chunk != 2) & ~quoted), dtype=numpy.int32) + depth
        depth, deepest, in_string = int(depths[-1]), max(deepest, int(depths.max())), bool(quoted[-1])
    return deepest


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return replace_surrogates(value)
    if isinstance(value, list):
        return [_mended(child) for child in value]
    if isinstance(value, dict):
        return {replace_surrogates(key): _mended(child) for key, child in value.items()}
    return value


def ascii_json(value: Json) -> str:
    """Write JSON for the wire. It is ASCII only, so that no client splits a line at U+2028."""
    return json.dumps(value, separators=(",", ":"))
