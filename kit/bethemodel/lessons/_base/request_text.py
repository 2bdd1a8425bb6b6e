"""Reading the text of a turn's request. It is all that a stand-in may go by, and what a judge holds a reply against."""

from bethemodel.core.turn import Turn


def tool_results(turn: Turn) -> list[str]:
    """Return the text of each tool result in the request, oldest first."""
    return [item.text for item in turn.request.items if item.kind == "result"]


def user_messages(turn: Turn) -> list[str]:
    """Return the text of each message from the user, oldest first."""
    return [item.text for item in turn.request.items if item.kind == "text" and item.role == "user"]


def given_text(turn: Turn) -> str:
    """Return all that the model was told. What it said itself in earlier turns is left out, as it is no evidence."""
    return "\n".join(item.text for item in turn.request.items if item.role != "assistant")
