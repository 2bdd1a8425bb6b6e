"""A tool whose arguments are chosen from lists that a world draws, such as the gates of a port."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

from bethemodel.agent import Tool


def choice_tool(
    function: Callable[..., str],
    options_by_field: Mapping[str, Sequence[str]],
    *,
    optional: Collection[str] = (),
    final: bool = False,
) -> Tool:
    """Offer `function` with an enum for each field, which the desk shows as a drop-down list.

    Nothing then has to guess what a model's words mean. A field that is in `optional` may be left out.
    """

    @functools.wraps(function)
    def call(**choices: str) -> str:
        return function(**choices)

    parameters = []
    for name, options in options_by_field.items():
        default = None if name in optional else inspect.Parameter.empty
        enum = Literal[tuple(options)]  # type: ignore[valid-type]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=enum))
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return Tool(call, final=final)
