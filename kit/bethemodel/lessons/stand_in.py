"""The documented home of `standing_in`, which lets a function answer at the desk in place of a person."""

from bethemodel.core.stand_in import standing_in

__all__ = ["standing_in"]
