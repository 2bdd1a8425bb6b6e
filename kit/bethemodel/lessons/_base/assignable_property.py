"""Properties of a lesson that a notebook can assign, so that a learner can try a task or a budget of their own."""

from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

ValueT = TypeVar("ValueT")


class AssignableProperty(Generic[ValueT]):
    """A property that gives way to an assigned value.

    It has no `__set__`, so Python stores that value on the lesson, where it hides the property until it is deleted.
    """

    def __init__(self, getter: Callable[[Any], ValueT], reset_by: Collection[str]) -> None:
        self.reset_by = reset_by
        self.__doc__ = getter.__doc__
        self._getter = getter

    def __get__(self, lesson: object, owner: type | None = None) -> ValueT:
        return self if lesson is None else self._getter(lesson)  # type: ignore[return-value]


def assignable(reset_by: Collection[str] = ()) -> Callable[[Callable[[Any], ValueT]], AssignableProperty[ValueT]]:
    """Use in place of `@property`. An assigned value lasts until the next play of an exercise in `reset_by`."""
    return lambda getter: AssignableProperty(getter, reset_by)


def assigned_values(lesson: object) -> dict[str, Any]:
    """Return what the notebook has assigned to the lesson's assignable properties, by name."""
    return {
        name: value
        for name, value in vars(lesson).items()
        if isinstance(getattr(type(lesson), name, None), AssignableProperty)
    }


def reset_assigned_values(lesson: object, exercise: str) -> None:
    """Delete the assigned values that a new play of this exercise replaces."""
    for name in assigned_values(lesson):
        if exercise in getattr(type(lesson), name).reset_by:
            delattr(lesson, name)
