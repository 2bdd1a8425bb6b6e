"""The items that the server stores for a client, and the histories that they make up."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Item
from bethemodel.wire.fields import content_parts, required, string, without_nulls
from bethemodel.wire.responses.items import item_type, read_item


@dataclass(eq=False)
class StoredItem:
    """One item, in the wire's JSON. It is read once, and every later request shares the result."""

    node: Json
    json_path: str

    @cached_property
    def id(self) -> str:
        """The id that the item came with, or else a new one."""
        prefix = "msg" if item_type(self.node, self.json_path) == "message" else "item"
        return string(self.node, "id", self.json_path) or f"{prefix}_{secrets.token_hex(12)}"

    @cached_property
    def items(self) -> list[Item]:
        """What it adds to a request's items."""
        return [replace(item, stored=True) for item in read_item(self.node, self.json_path)]

    def with_defaults(self) -> Json:
        """Return the JSON with the fields that a client may leave out when it sends, but expects when it reads."""
        kind = item_type(self.node, self.json_path)
        node = {"status": "completed", **without_nulls(self.node), "type": kind, "id": self.id}
        if kind == "message":
            parts = content_parts(node, "content", self.json_path)
            node["content"] = [_part_with_defaults(part, node["role"]) for _path, part in parts]
        return node


@dataclass(frozen=True, eq=False, slots=True)
class History:
    """A linked list of stored items: the latest ones, and the history before them. Extending one copies nothing."""

    latest: tuple[StoredItem, ...] = ()
    before: "History | None" = field(default=None, repr=False)

    def extended(self, items: list[StoredItem]) -> "History":
        """Return a new history that has these items at its end."""
        return History(tuple(items), self)

    def all_items(self) -> list[StoredItem]:
        """Return every item, oldest first."""
        newest_first = []
        history: History | None = self
        while history is not None:
            newest_first.append(history.latest)
            history = history.before
        return [item for items in reversed(newest_first) for item in items]


ItemLookup = Callable[[str], StoredItem | None]  # given an item's id


@dataclass(frozen=True)
class StoredContext:
    """What the server adds to one request: the history that it continues, and the items that it may refer to."""

    history: History
    conversation_id: str
    find_item: ItemLookup


NOTHING_STORED = StoredContext(History(), "", lambda item_id: None)


def sent_items(body: Json, key: str, find_item: ItemLookup) -> list[tuple[str, Json | StoredItem]]:
    """Return each item under `key`, after its place. A reference is replaced by the stored item that it names."""
    found: list[tuple[str, Json | StoredItem]] = []
    for json_path, node in content_parts(body, key):
        if isinstance(node, str):
            found.append((json_path, {"role": "user", "content": node}))
        elif item_type(node, json_path) == "item_reference":
            found.append((json_path, _look_up(required(node, "id", str, json_path), find_item, key)))
        else:
            string(node, "id", json_path)  # it is used when the item is stored, which is too late to refuse it
            found.append((json_path, node))
    return found


def _look_up(item_id: str, find_item: ItemLookup, key: str) -> StoredItem:
    item = find_item(item_id)
    if item is None:
        problem = f"There is no stored item with the id '{item_id[:200]}'. Items are kept only when 'store' is true."
        raise RequestError(404, problem, param=key)
    return item


def _part_with_defaults(part: Json | str, role: str) -> Json:
    if isinstance(part, str):
        part = {"type": "output_text" if role == "assistant" else "input_text", "text": part}
    match part.get("type"):
        case "output_text":
            return {"annotations": [], "logprobs": []} | without_nulls(part)
        case "input_image":
            return {"detail": "auto"} | without_nulls(part)
    return part
