"""A parent and its workers: whose context holds what, and what each side cost."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bethemodel.core.reply import Reply
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.render.view import View
from bethemodel.see.drawing import counted, draw, gist, many_turns
from bethemodel.tokens.count import count_reply

MAX_ROWS, MAX_INDENT = 40, 5


@dataclass(frozen=True)
class Row:
    name: str
    depth: int
    turns: int
    input: int
    output: int
    largest: int
    asked: str
    ending: str

    @property
    def total(self) -> int:
        return self.input + self.output

    def __str__(self) -> str:
        figures = f"{counted(self.turns, 'turn')}, {self.input:,} in, {self.output:,} out"
        return f"{'  ' * min(self.depth, MAX_INDENT)}{self.name}: {figures}; {self.ending}"


def tree(turns: Iterable[Turn]) -> View:
    """Each conversation, with its workers under it. It has no letters or turn numbers, which a race decides."""
    conversations: dict[int, list[InternalTurn]] = {}
    for turn in sorted(dict.fromkeys(many_turns(turns)), key=lambda turn: turn.number):
        if turn.request.purpose not in ("title", "rewind"):
            conversations.setdefault(turn.conversation, []).append(turn)
    rows = list(_rows(conversations))
    parents, workers = (sum(row.total for row in rows if bool(row.depth) == side) for side in (False, True))
    title = f"{counted(parents + workers, 'token')}: {parents:,} for the parent, {workers:,} for workers"
    if not any(row.depth for row in rows):
        title = f"{counted(parents, 'token')}, and no workers" if rows else "No turns yet"
    shown, gap = rows[:MAX_ROWS], f"{counted(len(rows) - MAX_ROWS, 'agent')} left out" * (len(rows) > MAX_ROWS)
    most = max([1, *(row.total for row in shown)])
    return draw("tree", [title, *map(str, shown), gap], title=title, rows=shown, gap=gap, most=most, deepest=MAX_INDENT)


def _rows(conversations: dict[int, list[InternalTurn]]) -> Iterator[Row]:
    under: dict[int | None, list[list[InternalTurn]]] = {None: []}
    for number, turns in conversations.items():
        parent = turns[0].parent
        under[parent.conversation if parent and parent.conversation in under else None].append(turns)
        under[number] = []
    stack = [(turns, 0) for turns in reversed(under[None])]
    while stack:
        turns, depth = stack.pop()
        workers = sorted(under[turns[0].conversation], key=_task_order)
        # A worker whose parent is not among the turns is still on the workers' side.
        depth = depth or int(bool(turns[0].request.parent_id))
        yield _row(turns, depth, "parent" if workers else "agent")
        stack += [(worker, depth + 1) for worker in reversed(workers)]


def _task_order(turns: list[InternalTurn]) -> tuple[int, str]:
    name = turns[0].request.conversation_id  # the kit's workers have ids that end in a count
    return len(name), name


def _row(turns: list[InternalTurn], depth: int, otherwise: str) -> Row:
    first, last = turns[0].request, turns[-1]
    answered = [(turn.tokens.total, turn.outcome) for turn in turns if isinstance(turn.outcome, Reply)]
    ending: str = last.state
    if isinstance(reply := last.outcome, Reply):
        calls = gist(", ".join(call.name for call in reply.calls))
        ending = f"last called {calls}" if calls else f"replied: {gist(reply.text) or '(empty)'}"
    return Row(
        name=gist(first.role, 40) or ("worker" if depth else otherwise),
        depth=depth,
        turns=len(turns),
        input=sum(tokens for tokens, _ in answered),
        output=sum(count_reply(reply) for _, reply in answered),
        largest=max(turn.tokens.total for turn in turns),
        asked=gist(next((item.text for item in first.items if item.role == "user"), "")),
        ending=ending,
    )
