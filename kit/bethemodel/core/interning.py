"""Keeping one copy of what a conversation resends. Otherwise memory grows with the square of its length."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bethemodel.core.request import Request

T = TypeVar("T")


def sharing(new: Request, old: Request) -> Request:
    """An equal request that points at `old`'s objects wherever the two agree."""
    body = {key: _value(value, old.body.get(key)) for key, value in new.body.items()}
    return replace(new, body=body, items=tuple(_each(new.items, old.items)), tools=tuple(_each(new.tools, old.tools)))


def _value(new: Any, old: Any) -> Any:
    if isinstance(new, list) and isinstance(old, list):
        return _each(new, old)
    return old if isinstance(new, str) and new == old else new


def _each(new: Sequence[T], old: Sequence[T]) -> list[T]:
    return [theirs if ours == theirs else ours for ours, theirs in zip(new, old, strict=False)] + list(new[len(old) :])
