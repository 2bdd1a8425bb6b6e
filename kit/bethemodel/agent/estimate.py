"""How full the window is. It borrows the kit's counter, and that counter's types, so as to agree with the desk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bethemodel.agent.messages import Message, Prompt, Reply, Result
from bethemodel.agent.tools import Tool
from bethemodel.core import request as counted
from bethemodel.tokens.count import count_request


@dataclass(frozen=True, repr=False)
class Context:
    instructions: int
    tools: int
    messages: int
    results: int
    window: int | None

    @property
    def total(self) -> int:
        return self.instructions + self.tools + self.messages + self.results

    def __repr__(self) -> str:
        rows = [f"{label:<18}{getattr(self, part):>9,}" for part, label in counted.PARTS.items()]
        share = f", {self.total / self.window:.0%} of {self.window:,}" if self.window else ""
        return "\n".join([*rows, f"{'Estimated total':<18}{self.total:>9,} tokens{share}"])


def estimate(
    instructions: str, history: Sequence[Message], tools: Sequence[Tool], wire: str, window: int | None
) -> Context:
    items = [counted.Item("text", "system", "", instructions)] if instructions else []
    items += [item for message in history for item in _items(message, wire)]
    offered = tuple(counted.ToolDefinition(tool.name, "", tool.description, tool.parameters) for tool in tools)
    tokens = count_request(counted.Request("", "", {}, tuple(items), offered))
    return Context(tokens.instructions, tokens.tools, tokens.messages, tokens.results, window)


def _items(message: Message, wire: str) -> Iterator[counted.Item]:
    match message:
        case Prompt(text):
            yield counted.Item("text", "user", "", text)
        case Result(_, text):
            yield counted.Item("result", "tool", "", text)
        case Reply(text, calls):
            if text or not calls:
                yield counted.Item("text", "assistant", "", text)
            for index, call in enumerate(calls):
                joined = wire == "chat" and bool(text or index)  # in Responses, each call is an item of its own
                yield counted.Item("call", "assistant", "", call.arguments, call.name, continues=joined)
