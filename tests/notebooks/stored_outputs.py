"""Which of an output's formats a notebook in this repository stores."""

import copy

from bethemodel.desk.notebook import SHORTCUT_TYPE, WIDGET_TYPE

SVG = "image/svg+xml"


def without_live_formats(outputs):
    """Return a cell's outputs without the formats that only work in a running JupyterLab."""
    outputs = copy.deepcopy(outputs)
    for output in outputs:
        formats = output.get("data", {})
        formats.pop(WIDGET_TYPE, None)  # a widget ends with its kernel
        formats.pop(SHORTCUT_TYPE, None)
        if SVG in formats:
            # GitHub would choose a picture's HTML over its SVG, and then remove the drawing from the HTML.
            formats.pop("text/html", None)
    return outputs
