"""Save turns, open them later, export them as a page, or replay them to an agent."""

from bethemodel.recording.files import export, load, save
from bethemodel.recording.playback import replay

__all__ = ["export", "load", "replay", "save"]
