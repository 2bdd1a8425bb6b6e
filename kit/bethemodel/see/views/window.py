"""Where the tokens go: the window turn by turn, and the tools of one request."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from bethemodel.core.request import PARTS, Request
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.render.view import View
from bethemodel.see.alignment import shared_start
from bethemodel.see.drawing import counted, draw, gist, many_turns, one_turn

MAX_BARS, MAX_GROUPS, MAX_TOOLS = 30, 20, 50
OWN = "The agent's own"

_MCP = re.compile(r"mcp__(.+?)(?:__|\.|$)|(.+?-mcp(?:-server)?)-.")


def window(turns: Iterable[Turn], limit: int | None = None) -> View:
    """Each request's size, by part. `limit` draws a context window of that many tokens."""
    if limit is not None and (type(limit) is not int or limit < 1):
        raise ValueError(f"The limit is a whole number of tokens above 0, not {limit!r}.")
    every = many_turns(turns)
    shown = _peaks(every)
    peak = max((turn.tokens.total for turn in shown), default=0)
    title = f"{counted(len(every), 'turn')}; the largest has {counted(peak, 'token')}" if every else "No turns yet"
    if limit and every:
        title += f", {peak / limit:.0%} of a {limit:,}-token window"
    note = f"Showing {len(shown)} turns: the first, the last, and the largest of each stretch between."
    note = note if len(shown) < len(every) else ""

    def line(turn: InternalTurn) -> str:
        parts = ", ".join(f"{PARTS[part].lower()} {n:,}" for part, n in turn.tokens.by_part().items() if n)
        over = ", over the limit" if limit and turn.tokens.total > limit else ""
        return f"Turn {turn.number}: {turn.tokens.total:,} ({parts}){over}"

    return draw(
        "window",
        [title, *map(line, shown), note],
        title=title,
        turns=shown,
        parts=[part for part in PARTS if any(turn.tokens.by_part()[part] for turn in shown)],
        limit=limit,
        scale=max(peak, limit or 1),
        note=note,
    )


def _peaks(turns: list[InternalTurn]) -> list[InternalTurn]:
    """Keeping the largest of each stretch means that no overflow is hidden."""
    if len(turns) <= MAX_BARS:
        return turns
    inner, count = turns[1:-1], MAX_BARS - 2
    stretches = (inner[len(inner) * n // count : len(inner) * (n + 1) // count] for n in range(count))
    return [turns[0], *(max(stretch, key=lambda turn: turn.tokens.total) for stretch in stretches), turns[-1]]


@dataclass(frozen=True)
class Group:
    name: str
    tools: list[tuple[str, int]]  # dearest first

    @property
    def tokens(self) -> int:
        return sum(tokens for _, tokens in self.tools)


def tools(turn: Turn) -> View:
    """The tool definitions, dearest first, grouped by the MCP server or namespace that their names point to."""
    request, tokens = one_turn(turn).request, turn.tokens
    members = defaultdict(list)
    for tool, cost, source in zip(request.tools, tokens.by_tool, _sources(request), strict=True):
        members[source].append((gist(tool.name), cost))
    groups = [Group(gist(name), sorted(found, key=lambda tool: -tool[1])) for name, found in members.items()]
    groups.sort(key=lambda group: -group.tokens)
    title = "This request offers no tools"
    if groups:
        share = f"{tokens.tools / tokens.total:.0%} of this request"
        title = f"{counted(len(request.tools), 'tool')}: {counted(tokens.tools, 'token')}, {share}"
    rest = groups[MAX_GROUPS:]
    note = f"{counted(len(rest), 'smaller group')} left out: {sum(g.tokens for g in rest):,} tokens." if rest else ""
    lines = [title]
    for group in groups[:MAX_GROUPS]:
        lines.append(f"{group.name}: {counted(len(group.tools), 'tool')}, {counted(group.tokens, 'token')}")
        lines += [f"{cost:>8,}  {name}" for name, cost in group.tools[:MAX_TOOLS]]
        lines += [f"    and {len(group.tools) - MAX_TOOLS:,} more"] if len(group.tools) > MAX_TOOLS else []
    return draw(
        "tools",
        [*lines, note],
        title=title,
        groups=groups[:MAX_GROUPS],
        most=MAX_TOOLS,
        scale=max(tokens.by_tool, default=1),
        wrapping=tokens.tools - sum(tokens.by_tool),
        note=note,
    )


def _sources(request: Request) -> list[str]:
    # Copilot joins server and tool with a hyphen, and either may have hyphens too. What its tools share is the server.
    families = defaultdict(list)
    for tool in request.tools:
        if request.agent == "Copilot CLI" and "-" in tool.name:
            families[tool.name.partition("-")[0]].append(tool.name)
    servers = {
        start: names[0][: shared_start(min(names), max(names))].rpartition("-")[0] for start, names in families.items()
    }
    sources = []
    for tool in request.tools:
        named = _MCP.match(tool.name[:200])
        server = (named[1] or named[2]) if named else "-" in tool.name and servers.get(tool.name.partition("-")[0])
        other = f"Namespace {tool.namespace}" if tool.namespace else "The provider's" if tool.kind == "hosted" else OWN
        sources.append(f"MCP server {server}" if server else other)
    return sources
