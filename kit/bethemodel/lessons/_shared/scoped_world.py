"""A world that holds something open, such as processes, and knows whether its play cell is still running."""

import contextlib
from dataclasses import dataclass, field
from typing import TypeVar

from bethemodel.lessons._base import Play, World


@dataclass(kw_only=True)
class ScopedWorld(World):
    """A world whose `resources` are closed when its play cell ends, however it ends."""

    resources: contextlib.ExitStack = field(default_factory=contextlib.ExitStack, repr=False)
    is_closed: bool = False

    def capture(self) -> None:
        """Close the world, since its play is over."""
        self.close()

    def close(self) -> None:
        """Close everything that the world has opened. Calling it again does nothing."""
        self.is_closed = True
        self.resources.close()


ScopedWorldT = TypeVar("ScopedWorldT", bound=ScopedWorld)


def world_in_play(play: Play | None, kind: type[ScopedWorldT]) -> ScopedWorldT | None:
    """Return the play's world if it is of this class and is still open, or else None."""
    if play and isinstance(play.world, kind) and not play.world.is_closed:
        return play.world
    return None
