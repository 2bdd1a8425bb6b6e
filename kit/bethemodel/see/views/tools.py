"""The view of what each tool definition costs, grouped by where the tool comes from."""

import re
from collections import defaultdict
from dataclasses import dataclass

from bethemodel.core.request import Request, ToolDefinition
from bethemodel.core.turn import InternalTurn, Turn, internal
from bethemodel.i18n import _, ngettext
from bethemodel.render.formatting import one_line
from bethemodel.render.view import View
from bethemodel.see.alignment import common_prefix_length
from bethemodel.see.rendering import render_view
from bethemodel.see.shortening import SNIPPET_CHARACTERS

MAX_GROUPS = 20
MAX_TOOLS_IN_GROUP = 50
UNFOLDED_TOOLS_IN_GROUP = 8

# Such as mcp__files__read, and github-mcp-server-get_file.
_MCP_TOOL_NAME = re.compile(r"mcp__(?P<after_prefix>.+?)(?:__|\.|$)|(?P<with_suffix>.+?-mcp(?:-server)?)-.")


@dataclass(frozen=True)
class ToolCost:
    """A tool's name, and the tokens that its definition takes."""

    name: str
    tokens: int

    @property
    def short_name(self) -> str:
        """The name without its MCP server, which the group's name already gives."""
        return self.name.split("__", 2)[-1] if self.name.startswith("mcp__") else self.name


@dataclass(frozen=True)
class Group:
    """The tools from one place, with the most expensive first."""

    name: str
    tools: list[ToolCost]

    @property
    def tokens(self) -> int:
        """The tokens that all of the group's definitions take."""
        return sum(tool.tokens for tool in self.tools)


def tools(turn: Turn) -> View:
    """Show the tool definitions, most expensive first, grouped by the MCP server or namespace in their names."""
    groups = _group_tools(internal(turn))
    shown = groups[:MAX_GROUPS]
    hidden = groups[MAX_GROUPS:]
    title = _title(turn)
    note = ""
    if hidden:
        note = ngettext(
            "{count:,} smaller group left out: {tokens:,} tokens.",
            "{count:,} smaller groups left out: {tokens:,} tokens.",
            len(hidden),
        ).format(count=len(hidden), tokens=sum(group.tokens for group in hidden))
    return render_view(
        "tools",
        [title, *map(_group_text, shown), note],
        title=title,
        groups=shown,
        full_width_tokens=max(turn.tokens.by_tool, default=1),
        wrapping_tokens=turn.tokens.tools - sum(turn.tokens.by_tool),
        note=note,
        MAX_TOOLS_IN_GROUP=MAX_TOOLS_IN_GROUP,
        UNFOLDED_TOOLS_IN_GROUP=UNFOLDED_TOOLS_IN_GROUP,
    )


def _title(turn: Turn) -> str:
    count = len(turn.request.tools)
    if count == 0:
        return _("This request offers no tools")
    title = ngettext(
        "{count:,} tool: {tokens:,} tokens, {share:.0%} of this request",
        "{count:,} tools: {tokens:,} tokens, {share:.0%} of this request",
        count,
    )
    return title.format(count=count, tokens=turn.tokens.tools, share=turn.tokens.tools / turn.tokens.total)


def _group_text(group: Group) -> str:
    count = len(group.tools)
    heading = ngettext(
        "{group}: {count:,} tool, {tokens:,} tokens", "{group}: {count:,} tools, {tokens:,} tokens", count
    )
    lines = [heading.format(group=group.name, count=count, tokens=group.tokens)]
    lines += [f"{tool.tokens:>8,}  {tool.name}" for tool in group.tools[:MAX_TOOLS_IN_GROUP]]
    if count > MAX_TOOLS_IN_GROUP:
        lines.append("    " + _("and {count:,} more").format(count=count - MAX_TOOLS_IN_GROUP))
    return "\n".join(lines)


def _group_tools(turn: InternalTurn) -> list[Group]:
    """Return the groups, with the most expensive first."""
    copilot_servers = _copilot_servers(turn.request)
    costs_by_group: dict[str, list[ToolCost]] = defaultdict(list)
    for tool, tokens in zip(turn.request.tools, turn.tokens.by_tool, strict=True):
        cost = ToolCost(one_line(tool.name, SNIPPET_CHARACTERS), tokens)
        costs_by_group[_group_name(tool, copilot_servers)].append(cost)
    groups = [
        Group(one_line(name, SNIPPET_CHARACTERS), sorted(costs, key=lambda cost: cost.tokens, reverse=True))
        for name, costs in costs_by_group.items()
    ]
    return sorted(groups, key=lambda group: group.tokens, reverse=True)


def _group_name(tool: ToolDefinition, copilot_servers: dict[str, str]) -> str:
    match = _MCP_TOOL_NAME.match(tool.name[:200])
    server = (match["after_prefix"] or match["with_suffix"]) if match else copilot_servers.get(tool.name)
    if server:
        return _("MCP server {name}").format(name=server)
    if tool.namespace:
        return _("Namespace {name}").format(name=tool.namespace)
    if tool.kind == "hosted":
        return _("The provider's")
    return _("The agent's own")


def _copilot_servers(request: Request) -> dict[str, str]:
    """Guess the MCP server of each tool that Copilot CLI offers, by the tool's name.

    Copilot joins server and tool with a hyphen, and either may have hyphens too. So the server is taken to be the
    words that are shared by all the names with the same first word.
    """
    if request.agent != "Copilot CLI":
        return {}
    names_by_first_word = defaultdict(list)
    for tool in request.tools:
        first_word, hyphen, _rest = tool.name.partition("-")
        if hyphen:
            names_by_first_word[first_word].append(tool.name)
    servers = {}
    for names in names_by_first_word.values():
        # What the first and the last in alphabetical order share, they all share.
        shared = min(names)[: common_prefix_length(min(names), max(names))]
        server, _hyphen, _rest = shared.rpartition("-")
        servers.update(dict.fromkeys(names, server))
    return servers
