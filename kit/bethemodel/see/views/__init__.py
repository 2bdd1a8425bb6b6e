"""One module for each view, named after it."""
