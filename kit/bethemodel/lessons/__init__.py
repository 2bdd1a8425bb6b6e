"""The lessons: one package for each notebook. `_base` has the shape that they share, and `hello` is the simplest."""
