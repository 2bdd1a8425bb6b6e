"""A whole room as the model. Each attendee has a seat, which is a small desk, and a scheduler gives them turns."""

from bethemodel.room import errand
from bethemodel.room.room import Room
from bethemodel.room.safety import FILE_TOOLS

__all__ = ["FILE_TOOLS", "Room", "errand"]
