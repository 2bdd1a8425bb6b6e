"""A whole room as the model: the same desk and the same core, with another way of dealing turns."""

from bethemodel.room import errand
from bethemodel.room.room import Room
from bethemodel.room.safety import FILE_TOOLS

__all__ = ["FILE_TOOLS", "Room", "errand"]
