"""Requests of a chosen size. Their text is drawn from Python's own library, and never repeats between calls."""

import argparse
import functools
import inspect
import itertools
import random

from tests.support import function

_serial = itertools.count()


@functools.cache
def _source():
    return inspect.getsource(argparse)


def prose(length):
    serial = next(_serial)
    start = random.Random(serial).randrange(len(_source()) - length)
    return f"{serial} {_source()[start : start + length]}"


def exchange(length=850):
    return [{"role": "assistant", "content": prose(length)}, {"role": "user", "content": prose(length)}]


def small():
    return {
        "model": "human",
        "messages": [{"role": "system", "content": prose(200)}, {"role": "user", "content": prose(40)}],
    }


def large(scale=1):
    """1 MB, 1,000 messages and 100 tools, times `scale`."""

    def tool(number):
        fields = {f"field_{n}": {"type": "string", "description": prose(100)} for n in range(4)}
        return function(f"tool_{number}", fields, ["field_0"], prose(300))

    body = small()
    body["messages"] += [message for _ in range(500 * scale - 1) for message in exchange()]
    return body | {"tools": [tool(number) for number in range(100 * scale)]}
