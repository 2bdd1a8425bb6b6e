"""The view of a parent and its workers: whose context holds what, and what each side cost."""

from collections.abc import Iterable
from dataclasses import dataclass

from bethemodel.core.reply import Reply
from bethemodel.core.turn import STATE_LABELS, InternalTurn, Turn
from bethemodel.i18n import _, join_list, ngettext
from bethemodel.render.formatting import one_line
from bethemodel.render.view import View
from bethemodel.see.arguments import require_turns
from bethemodel.see.rendering import render_view
from bethemodel.see.shortening import SNIPPET_CHARACTERS
from bethemodel.tokens.count import count_reply

MAX_ROWS = 40
MAX_INDENT = 5

Conversation = list[InternalTurn]


@dataclass(frozen=True)
class Row:
    """One agent's conversation. Its `depth` is 0 unless it is a worker."""

    name: str
    depth: int
    turn_count: int
    input_tokens: int
    output_tokens: int
    largest_request: int
    task: str
    ending: str

    @property
    def total_tokens(self) -> int:
        """The input and the output together."""
        return self.input_tokens + self.output_tokens

    @property
    def indent(self) -> int:
        """How many steps the row is indented."""
        return min(self.depth, MAX_INDENT)

    def __str__(self) -> str:
        figures = ngettext(
            "{count:,} turn, {input:,} in, {output:,} out",
            "{count:,} turns, {input:,} in, {output:,} out",
            self.turn_count,
        ).format(count=self.turn_count, input=self.input_tokens, output=self.output_tokens)
        return f"{'  ' * self.indent}{self.name}: {figures}; {self.ending}"


def tree(turns: Iterable[Turn]) -> View:
    """Show each conversation, with its workers under it.

    It has no letters or turn numbers, since those depend on which worker's request happened to arrive first.
    """
    rows = _rows(_conversations(require_turns(turns)))
    shown = rows[:MAX_ROWS]
    left_out = len(rows) - len(shown)
    gap = ""
    if left_out:
        gap = ngettext("{count:,} agent left out", "{count:,} agents left out", left_out).format(count=left_out)
    title = _title(rows)
    return render_view(
        "tree",
        [title, *map(str, shown), gap],
        title=title,
        rows=shown,
        gap=gap,
        full_width_tokens=max([1, *(row.total_tokens for row in shown)]),
    )


def _title(rows: list[Row]) -> str:
    if not rows:
        return _("No turns yet")
    total = sum(row.total_tokens for row in rows)
    workers = [row for row in rows if row.depth > 0]
    if not workers:
        return _("{total:,} tokens, and no workers").format(total=total)
    for_workers = sum(row.total_tokens for row in workers)
    title = _("{total:,} tokens: {parent:,} for the parent, {workers:,} for workers")
    return title.format(total=total, parent=total - for_workers, workers=for_workers)


def _conversations(turns: list[InternalTurn]) -> dict[int, Conversation]:
    """Group the turns by their conversation's number, in order of arrival. Titles and rewinds are left out."""
    conversations: dict[int, Conversation] = {}
    for turn in sorted(dict.fromkeys(turns), key=lambda turn: turn.number):
        if turn.request.purpose not in ("title", "rewind"):
            conversations.setdefault(turn.conversation, []).append(turn)
    return conversations


def _rows(conversations: dict[int, Conversation]) -> list[Row]:
    """Return a row for each conversation, with each parent just above its workers."""
    roots = []
    workers_of: dict[int, list[Conversation]] = {}
    for number, conversation in conversations.items():
        parent = conversation[0].parent
        if parent and parent.conversation in workers_of:
            workers_of[parent.conversation].append(conversation)
        else:
            roots.append(conversation)
        workers_of[number] = []

    rows = []
    # A worker whose parent is not among the turns is still on the workers' side.
    stack = [(root, 1 if root[0].request.parent_id else 0) for root in reversed(roots)]
    while stack:
        conversation, depth = stack.pop()
        workers = sorted(workers_of[conversation[0].conversation], key=_order_of_delegation)
        rows.append(_row(conversation, depth, has_workers=bool(workers)))
        stack += [(worker, depth + 1) for worker in reversed(workers)]
    return rows


def _order_of_delegation(conversation: Conversation) -> tuple[int, str]:
    """Return a sort key. The kit's workers have ids that end in a count, so a shorter id is an earlier one."""
    conversation_id = conversation[0].request.conversation_id
    return len(conversation_id), conversation_id


def _row(conversation: Conversation, depth: int, *, has_workers: bool) -> Row:
    first_request = conversation[0].request
    task = next((item.text for item in first_request.items if item.role == "user"), "")
    input_tokens = 0
    output_tokens = 0
    for turn in conversation:
        if isinstance(turn.outcome, Reply):
            input_tokens += turn.tokens.total
            output_tokens += count_reply(turn.outcome)
    return Row(
        name=one_line(first_request.role, 40) or _default_name(depth, has_workers),
        depth=depth,
        turn_count=len(conversation),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        largest_request=max(turn.tokens.total for turn in conversation),
        task=one_line(task, SNIPPET_CHARACTERS),
        ending=_describe_ending(conversation[-1]),
    )


def _default_name(depth: int, has_workers: bool) -> str:
    if depth > 0:
        return _("worker")
    return _("parent") if has_workers else _("agent")


def _describe_ending(turn: InternalTurn) -> str:
    reply = turn.outcome
    if not isinstance(reply, Reply):
        return _(STATE_LABELS[turn.state])
    tools = one_line(join_list([call.name for call in reply.calls]), SNIPPET_CHARACTERS)
    if tools:
        return _("last called {tools}").format(tools=tools)
    return _("replied: {text}").format(text=one_line(reply.text, SNIPPET_CHARACTERS) or _("(empty)"))
