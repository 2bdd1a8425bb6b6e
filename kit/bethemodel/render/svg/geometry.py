"""Points and boxes. A picture is laid out by cutting boxes into smaller ones."""

from dataclasses import dataclass
from typing import NamedTuple


class Point(NamedTuple):
    """A place on the canvas, measured from its top left corner."""

    x: float
    y: float


@dataclass(frozen=True)
class Box:
    """A rectangular area of the canvas."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        """Make a box of the given size with `centre` in its middle."""
        return cls(centre.x - width / 2, centre.y - height / 2, centre.x + width / 2, centre.y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    def between(self, left: float, right: float) -> "Box":
        """Return a box with the same top and bottom, and other sides."""
        return Box(left, self.top, right, self.bottom)

    def inset(self, x: float = 0, y: float = 0) -> "Box":
        """Return a box that is smaller by `x` at each side, and by `y` at the top and bottom.

        A thin box keeps half of its size, so that a small value does not vanish from a chart.
        """
        x = min(x, self.width / 4)
        y = min(y, self.height / 4)
        return Box(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def split_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        """Cut a box of the given width from the left. Return it and the rest."""
        return self.between(self.left, self.left + width), self.between(self.left + width + gap, self.right)

    def split_top(self, height: float) -> tuple["Box", "Box"]:
        """Cut a box of the given height from the top. Return it and the rest."""
        cut = self.top + height
        return Box(self.left, self.top, self.right, cut), Box(self.left, cut, self.right, self.bottom)

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        """Divide the box into equal columns."""
        step = (self.width + gap) / max(count, 1)
        lefts = [self.left + index * step for index in range(count)]
        return [self.between(left, left + step - gap) for left in lefts]

    def rows(self, count: int) -> list["Box"]:
        """Divide the box into equal rows."""
        step = self.height / max(count, 1)
        tops = [self.top + index * step for index in range(count)]
        return [Box(self.left, top, self.right, top + step) for top in tops]
