"""Worlds and helpers that several lessons use."""
