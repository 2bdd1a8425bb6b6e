"""The words that the desk's scripts show by themselves, which they cannot fetch when the desk is out of reach.

A page has them in an attribute and the widget in a trait, so there is nothing to translate in JavaScript.
"""

from bethemodel.i18n import _


def page_texts() -> dict[str, str]:
    """Return the texts for the desk as a web page, by the names that the scripts use."""
    return {
        "retry": _("Try again"),
        "notSent": _("The desk cannot be reached, so nothing was sent. Your text is still here."),
        "stopped": _("This desk has stopped. Start it again to get a new one."),
        "unreachable": _(
            "The desk cannot be reached: it has stopped, or its kernel was restarted. Start it again for a new link."
        ),
    }


def widget_texts() -> dict[str, str]:
    """Return the texts for the desk as a widget, which can lose its kernel in more ways than a page can."""
    unreachable = _(
        "The desk cannot be reached. If the kernel was restarted, run the start cell again. If a cell is running, "
        "open the link under the start cell, or interrupt the kernel: this Jupyter needs jupyter-server-proxy to let "
        "you answer while a cell waits."
    )
    return page_texts() | {"unreachable": unreachable}
