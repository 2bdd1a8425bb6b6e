"""One module per lesson, with its world, checks and stand-ins, and the machinery that they share."""
