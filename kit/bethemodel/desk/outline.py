"""How a request is arranged for reading: what is open, what is folded, and which call goes with which result."""

from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.core.request import Request, Tokens, ToolDefinition, paired_index
from bethemodel.core.user_text import last_user_index, user_text_at

MAX_OPEN = 8  # of the newest items; the rest of a long batch is folded with the history
_SHELLS = ("bash", "powershell", "shell", "exec_command", "shell_command", "run_shell")


@dataclass(frozen=True)
class Outline:
    instructions: Sequence[int]
    stored: Sequence[int]  # filled in by the server, which is shown apart from what the client sent
    history: Sequence[int]
    newest: Sequence[int]

    @classmethod
    def of(cls, request: Request) -> "Outline":
        newest = request.newest()[-MAX_OPEN:] or range(len(request.items))[-1:]
        folded: dict[str, list[int]] = {"instructions": [], "stored": [], "history": []}
        for index, item in enumerate(request.items):
            if index not in newest:
                section = "stored" if item.stored else "instructions" if item.part == "instructions" else "history"
                folded[section].append(index)
        return cls(**folded, newest=newest)


def headline(request: Request) -> str:
    """A few words to know a turn by."""
    if request.purpose != "turn":
        return {"title": "Asks for a title", "compaction": "Asks for a summary", "rewind": "A rewind"}[request.purpose]
    if not (newest := request.newest()):
        return "Instructions only"
    if (asked := last_user_index(request)) is not None and asked in newest:
        return user_text_at(request, asked)
    last = next((index for index in reversed(newest) if request.items[index].kind == "result"), newest[-1])
    item = request.items[last]
    if item.kind == "result":
        call = paired_index(request.items, last)
        return f"Result of {request.items[call].name}" if call is not None else "A tool result"
    return item.text or ("An image" if item.images else "An empty message")


def task(request: Request) -> str:
    """What the user last asked, when tool results have pushed it into the folded history."""
    asked = last_user_index(request)
    return user_text_at(request, asked) if asked is not None and asked not in request.newest() else ""


def shell_tool(request: Request) -> ToolDefinition | None:
    return next((tool for tool in request.tools if tool.name.lower() in _SHELLS and tool.kind != "hosted"), None)


def tokens_of(tokens: Tokens | None, indexes: Sequence[int]) -> int | None:
    return sum(tokens.by_item[index] for index in indexes) if tokens else None
