"""Be the Model: answer an agent's requests yourself, and see what a model sees."""

from bethemodel.api import Desk, start
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn, TurnClosed

__all__ = ["Desk", "ToolCall", "Turn", "TurnClosed", "start"]
