"""Building the decks in `slides/`. It needs the `slides` extra."""
