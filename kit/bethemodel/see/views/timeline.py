"""Who passed what to whom, in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bethemodel.core.reply import Failure, Reply
from bethemodel.core.request import paired_index
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.core.user_text import user_text_at
from bethemodel.render.view import View
from bethemodel.see.drawing import counted, draw, ends, gist, many_turns

LANES = ("user", "agent", "model", "tools")
MAX_NEWEST = 6


@dataclass(frozen=True)
class Step:
    sender: str
    receiver: str  # the sender again, for a remark on its lane
    text: str
    failed: bool = False

    def __str__(self) -> str:
        route = self.sender if self.sender == self.receiver else f"{self.sender} → {self.receiver}"
        return f"{route}: {self.text}"


def timeline(turns: Iterable[Turn]) -> View:
    """Lanes for the user, the agent, the model and the tools. It shows order, not time."""
    every = many_turns(turns)
    head, left_out, tail = ends(every, 5, 25)
    parts = [list(_steps(turn)) for turn in head], [list(_steps(turn)) for turn in tail]
    gap = f"{counted(left_out, 'turn')} left out" if left_out else ""
    first, last = ([str(step) for steps in part for step in steps] for part in parts)
    title = f"{counted(len(every), 'turn')}; every arrow starts or ends at the agent" if every else "No turns yet"
    return draw("timeline", [title, *first, gap, *last], title=title, parts=parts, gap=gap, LANES=LANES)


def _steps(turn: InternalTurn) -> Iterator[Step]:
    request, outcome = turn.request, turn.outcome
    if request.purpose == "turn":
        yield from _arrivals(turn)
    errand = {"title": ", for a title", "compaction": ", for a summary"}.get(request.purpose, "")
    yield Step("agent", "model", f"Turn {turn.number}: {counted(turn.tokens.total, 'token')}{errand}")
    if isinstance(outcome, Failure):
        yield Step("model", "agent", f"{outcome.status}: {gist(outcome.message)}", failed=True)
    elif outcome is None:
        yield Step("model", "model", "waiting" if turn.state == "waiting" else "the agent hung up")
    elif outcome.calls:
        yield Step("model", "agent", "asks for " + gist(", ".join(call.name for call in outcome.calls)))
    else:
        yield Step("model", "agent", said := gist(outcome.text) or "(empty)")
        if request.purpose == "turn":
            yield Step("agent", "user", said)


def _arrivals(turn: InternalTurn) -> Iterator[Step]:
    """A tool is drawn only when its result comes back: a call alone does not show that anything ran."""
    request, items, before = turn.request, turn.request.items, turn.previous
    if before and not isinstance(before.outcome, Reply) and before.request.items == items:
        yield Step("agent", "agent", "tries again")
        return
    if before and before.request.purpose == "compaction":
        yield Step("agent", "agent", "starts from the summary")
        return
    newest = request.newest()
    if len(newest) > MAX_NEWEST:
        yield Step("agent", "agent", f"{counted(len(newest) - MAX_NEWEST, 'item')} left out")
    for index in newest[-MAX_NEWEST:]:
        item = items[index]
        if item.kind == "result":
            call = paired_index(items, index)
            yield Step("agent", "tools", "a call" if call is None else gist(f"{items[call].name} {items[call].text}"))
            yield Step("tools", "agent", gist(item.text) or ("[image]" if item.images else "(empty)"), item.failed)
        elif item.role == "user" and (typed := gist(user_text_at(request, index)) or "[image]" * bool(item.images)):
            yield Step("user", "agent", typed)
