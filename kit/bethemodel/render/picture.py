"""A finished picture, and the look that all of them share."""

import base64
import contextlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bethemodel.core.request import Part

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS: dict[Part, str] = {"instructions": "#8b5fd6", "tools": "#e09a2b", "messages": "#3f8be0", "results": "#27a574"}
INK, FAINT, GREY, ALERT = "#1c1d22", "#5f636e", "#d5d8de", "#d6335a"

_SHARPNESS = 2  # pixels drawn for each one shown


@dataclass(frozen=True, repr=False)
class Picture:
    """`description` says in words and figures what the picture shows. It is the plain-text output."""

    png: bytes
    description: str

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        width = int.from_bytes(self.png[16:20]) // _SHARPNESS
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": self.description}
        return data, {"image/png": {"width": width, "alt": self.description}}


@contextlib.contextmanager
def canvas(height: float) -> Iterator["Figure"]:
    """A figure sized for half of a laptop's screen. It has its own white ground, so it reads in a dark theme too."""
    import matplotlib
    from matplotlib.figure import Figure

    style: dict[Any, Any] = {
        "font.size": 10.5,
        "text.color": INK,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": FAINT,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style):
        yield Figure(figsize=(6.0, height), layout="constrained", facecolor="white")


def finish(figure: "Figure", description: str) -> Picture:
    """Call this inside the `canvas` block."""
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format="png", dpi=96 * _SHARPNESS, bbox_inches="tight", pad_inches=0.12, metadata={"Software": None}
    )
    return Picture(buffer.getvalue(), description)
