"""Views of turns, for a notebook cell. The desk shows the same ones under Inspect."""

from bethemodel.see.views.bill import bill
from bethemodel.see.views.changes import changes
from bethemodel.see.views.chips import chips
from bethemodel.see.views.search import search
from bethemodel.see.views.stream import stream
from bethemodel.see.views.timeline import timeline
from bethemodel.see.views.tools import tools
from bethemodel.see.views.tree import tree
from bethemodel.see.views.window import window
from bethemodel.see.views.wires import wires

__all__ = ["bill", "changes", "chips", "search", "stream", "timeline", "tools", "tree", "window", "wires"]
