"""Requests, replies, turns and the inbox that holds them. Nothing here serves HTTP or knows about Jupyter."""
