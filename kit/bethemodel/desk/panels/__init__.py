"""What the desk offers beyond reading and replying. Each panel has its own FRAGMENTS and ACTIONS."""

NAMES = ("inspect", "bill", "misbehave", "rewind", "opinion", "recordings")
