"""What the server remembers for a client: items, in chains that share their beginnings."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Item, ToolDefinition
from bethemodel.wire.fields import parts, required, string
from bethemodel.wire.responses.items import kind_of, read_item, tools_added_by


@dataclass(eq=False)
class Entry:
    """One item as the wire has it. It is read once, and every later request shares the result."""

    node: Json
    place: str

    @cached_property
    def id(self) -> str:
        prefix = "msg" if kind_of(self.node, self.place) == "message" else "item"
        return string(self.node, "id", self.place) or f"{prefix}_{secrets.token_hex(12)}"

    @cached_property
    def items(self) -> list[Item]:
        return [replace(item, stored=True) for item in read_item(self.node, self.place)]

    @cached_property
    def tools(self) -> list[ToolDefinition]:
        return tools_added_by(self.node, self.place)

    def listed(self) -> Json:
        """The item with all that a client may leave out when it sends one, and expects when it reads one."""
        kind = kind_of(self.node, self.place)
        node = {"status": "completed", **present(self.node), "type": kind, "id": self.id}
        if kind == "message":
            node["content"] = [_listed_part(part, node["role"]) for _, part in parts(node, "content", self.place)]
        return node


@dataclass(frozen=True, eq=False, slots=True)
class History:
    """Some entries, and a link to all that came before them. Continuing a history copies none of it."""

    latest: tuple[Entry, ...] = ()
    before: "History | None" = field(default=None, repr=False)

    def then(self, entries: list[Entry]) -> "History":
        return History(tuple(entries), self)

    def entries(self) -> list[Entry]:
        runs = [(link := self).latest]
        while link.before:
            runs.append((link := link.before).latest)
        return [entry for run in reversed(runs) for entry in run]


Finder = Callable[[str], Entry | None]


def sent_items(body: Json, key: str, find: Finder) -> list[tuple[str, Json | Entry]]:
    """Each item under `key` with its place. A reference is replaced by the entry that it names."""
    found: list[tuple[str, Json | Entry]] = []
    for place, node in parts(body, key):
        if isinstance(node, str):
            found.append((place, {"role": "user", "content": node}))
        elif kind_of(node, place) != "item_reference":
            string(node, "id", place)
            found.append((place, node))
        elif entry := find(name := required(node, "id", str, place)):
            found.append((place, entry))
        else:
            problem = f"There is no stored item with the id '{name[:200]}'. Items are kept only when 'store' is true."
            raise RequestError(404, problem, param=key)
    return found


def present(node: Json) -> Json:
    return {key: value for key, value in node.items() if value is not None}


def _listed_part(part: Json | str, role: str) -> Json:
    if isinstance(part, str):
        part = {"type": "output_text" if role == "assistant" else "input_text", "text": part}
    match part.get("type"):
        case "output_text":
            return {"annotations": [], "logprobs": []} | present(part)
        case "input_image":
            return {"detail": "auto"} | present(part)
    return part
