"""Looking up what a tool returned earlier in a request, for the lesson's two scripts."""

from bethemodel.core.turn import Turn


def last_result(turn: Turn, tool: str, argument: str = "") -> str | None:
    """Return the result of the latest call of `tool` whose arguments hold `argument`, or None if there was none."""
    items = turn.request.items
    call_ids = {item.call_id for item in items if item.kind == "call" and item.name == tool and argument in item.text}
    results = [item.text for item in items if item.kind == "result" and item.call_id in call_ids]
    return results[-1] if results else None
