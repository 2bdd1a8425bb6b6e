"""The colours that a picture may use."""

from enum import Enum, unique

from bethemodel.core.request import Part


@unique
class Colour(Enum):
    """Each name is a variable in theme.css. Each value is that variable's colour in the light theme."""

    PAPER = "#ffffff"  # the background, and text on a strong colour
    INK = "#1c1d22"
    FAINT = "#5c5c60"
    LINE = "#d8d9d9"
    ACCENT = "#2f5fd0"
    PURPLE = "#7c4dcc"
    AMBER = "#e09a2b"
    BLUE = "#2273cc"
    GREEN = "#13875a"
    RED = "#d6335a"
    TEAL = "#159a8c"
    ORANGE = "#d9622b"
    SLATE = "#7b8190"
    GREY = "#a9aeb8"
    ON_AMBER = "#2b1c00"  # amber is light in both themes, so text on it is always dark

    @property
    def css_variable(self) -> str:
        """The CSS value that follows the theme, such as `var(--ink)`."""
        return f"var(--{self.name.lower().replace('_', '-')})"


# A part of a request has the same hue here as on the desk.
PART_COLOURS: dict[Part, Colour] = {
    "instructions": Colour.PURPLE,
    "tools": Colour.AMBER,
    "messages": Colour.BLUE,
    "results": Colour.GREEN,
}
