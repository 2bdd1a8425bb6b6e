"""Views of turns, for a notebook cell. The desk shows the same ones under Inspect."""

from bethemodel.see.bill import bill
from bethemodel.see.budget import tools, window
from bethemodel.see.comparison import changes
from bethemodel.see.family import tree
from bethemodel.see.finding import search
from bethemodel.see.flattening import stream
from bethemodel.see.lanes import timeline
from bethemodel.see.pieces import chips
from bethemodel.see.spellings import wires

__all__ = ["bill", "changes", "chips", "search", "stream", "timeline", "tools", "tree", "window", "wires"]
