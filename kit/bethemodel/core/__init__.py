"""Requests, replies and turns. Nothing here knows about HTTP or Jupyter."""
