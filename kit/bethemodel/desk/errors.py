"""The error that the desk shows to the learner."""


class UserError(Exception):
    """Something that the learner asked for cannot be done. The message is shown to them."""
