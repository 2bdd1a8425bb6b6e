"""Builds the instructor's slides from the Markdown decks in `slides/`. It needs the `slides` extra."""
