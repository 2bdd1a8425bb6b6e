"""Views of turns, for a notebook cell. The desk shows the same ones under Inspect."""
