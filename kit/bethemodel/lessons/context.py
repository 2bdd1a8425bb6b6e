"""What a turn's request holds. It is all that a stand-in may go by, and what a judge holds a reply against."""

from bethemodel.core.turn import Turn


def results(turn: Turn) -> list[str]:
    return [item.text for item in turn.request.items if item.kind == "result"]


def said_by_user(turn: Turn) -> list[str]:
    return [item.text for item in turn.request.items if item.kind == "text" and item.role == "user"]


def given(turn: Turn) -> str:
    """All that the model was told. What it said itself in earlier turns is no evidence."""
    return "\n".join(item.text for item in turn.request.items if item.role != "assistant")
