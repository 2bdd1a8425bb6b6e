"""The routes that read and change stored responses and conversations. None of them waits for the learner."""

import asyncio
from dataclasses import dataclass

from starlette.requests import Request

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.core.turn import TurnClosed
from bethemodel.server.body import decode, receive
from bethemodel.server.endpoint import RouteTable, json_handler
from bethemodel.server.responses.store import CANCELLED, Store, StoredConversation
from bethemodel.wire.fields import invalid, optional
from bethemodel.wire.responses.history import StoredItem
from bethemodel.wire.responses.items import read_item
from bethemodel.wire.responses.tools import apply_tool_changes
from bethemodel.wire.tool_set import ToolSet

_DEFAULT_PAGE_ITEMS = 20
_MAX_PAGE_ITEMS = 100


@dataclass(frozen=True)
class StoreRoutes:
    """A handler for each route. It takes the HTTP request, and returns the body of the response."""

    store: Store

    def routes(self) -> RouteTable:
        """Return each route's method, path and handler."""
        table = [
            ("GET", "/responses/{id}", self._get_response),
            ("DELETE", "/responses/{id}", self._delete_response),
            ("GET", "/responses/{id}/input_items", self._list_input_items),
            ("POST", "/responses/{id}/cancel", self._cancel_response),
            ("POST", "/conversations", self._create_conversation),
            ("GET", "/conversations/{id}", self._get_conversation),
            ("POST", "/conversations/{id}", self._update_conversation),
            ("DELETE", "/conversations/{id}", self._delete_conversation),
            ("GET", "/conversations/{id}/items", self._list_items),
            ("POST", "/conversations/{id}/items", self._create_items),
            ("GET", "/conversations/{id}/items/{item}", self._get_item),
            ("DELETE", "/conversations/{id}/items/{item}", self._delete_item),
        ]
        return [(method, path, json_handler(make_body)) for method, path, make_body in table]

    async def _get_response(self, http: Request) -> Json:
        if http.query_params.get("stream") == "true":
            raise invalid("stream", "is not supported when retrieving a response.")
        return self.store.get_response(http.path_params["id"]).body()

    async def _delete_response(self, http: Request) -> Json:
        self.store.delete_response(http.path_params["id"])
        return {"id": http.path_params["id"], "object": "response.deleted", "deleted": True}

    async def _list_input_items(self, http: Request) -> Json:
        response = self.store.get_response(http.path_params["id"])
        return _write_page(response.input.all_items(), http)

    async def _cancel_response(self, http: Request) -> Json:
        """Withdraw a turn that is still waiting. Cancelling it twice is not an error."""
        response = self.store.get_response(http.path_params["id"])
        try:
            response.turn.finish(CANCELLED)
        except TurnClosed:
            if response.body()["status"] != "cancelled":
                raise RequestError(400, "This response has been answered, so it cannot be cancelled.") from None
        return response.body()

    async def _create_conversation(self, http: Request) -> Json:
        body = await _read_optional_body(http)
        conversation = StoredConversation(optional(body, "metadata", dict) or {})
        self._append_items(conversation, body)
        self.store.add_conversation(conversation)
        return _write_conversation(conversation)

    async def _get_conversation(self, http: Request) -> Json:
        return _write_conversation(self._conversation_in_path(http))

    async def _update_conversation(self, http: Request) -> Json:
        conversation = self._conversation_in_path(http)
        body = await _read_optional_body(http)
        conversation.metadata = optional(body, "metadata", dict) or {}
        return _write_conversation(conversation)

    async def _delete_conversation(self, http: Request) -> Json:
        self.store.delete_conversation(http.path_params["id"])
        return {"id": http.path_params["id"], "object": "conversation.deleted", "deleted": True}

    async def _list_items(self, http: Request) -> Json:
        return _write_page(self._conversation_in_path(http).history.all_items(), http)

    async def _create_items(self, http: Request) -> Json:
        body = await _read_optional_body(http)
        if not body.get("items"):
            raise invalid("items", "must have at least one item.")
        items = self._append_items(self._conversation_in_path(http), body)
        return _write_list(items, has_more=False)

    async def _get_item(self, http: Request) -> Json:
        return self._item_in_path(http).with_defaults()

    async def _delete_item(self, http: Request) -> Json:
        conversation = self._conversation_in_path(http)
        self.store.delete_item(conversation, self._item_in_path(http))
        return _write_conversation(conversation)

    def _conversation_in_path(self, http: Request) -> StoredConversation:
        return self.store.get_conversation(http.path_params["id"])

    def _item_in_path(self, http: Request) -> StoredItem:
        items = self._conversation_in_path(http).history.all_items()
        return items[_index_of(items, http.path_params["item"])]

    def _append_items(self, conversation: StoredConversation, body: Json) -> list[StoredItem]:
        """Check the body's items, add them to the conversation, and return them."""
        optional(body, "items", list)
        items = self.store.read_items(body, "items", conversation.id)
        for index, item in enumerate(items):  # a bad item is refused now, or it would spoil every later request
            read_item(item.node, f"items[{index}]")
            apply_tool_changes(ToolSet(), item.node, f"items[{index}]")
        self.store.add_items(items, conversation)
        return items


async def _read_optional_body(http: Request) -> Json:
    data = await receive(http)
    if not data:
        return {}
    return await asyncio.to_thread(decode, data, http.headers.get("content-encoding", ""))


def _write_conversation(conversation: StoredConversation) -> Json:
    return {
        "id": conversation.id,
        "object": "conversation",
        "created_at": conversation.created_at,
        "metadata": conversation.metadata,
    }


def _write_page(items: list[StoredItem], http: Request) -> Json:
    """Return the part of a list that the query asks for, with `order`, `limit` and `after`."""
    order = http.query_params.get("order", "desc")
    if order not in ("asc", "desc"):
        raise invalid("order", "must be 'asc' or 'desc'.")
    limit_text = http.query_params.get("limit", str(_DEFAULT_PAGE_ITEMS))
    if limit_text not in (str(allowed) for allowed in range(1, _MAX_PAGE_ITEMS + 1)):
        raise invalid("limit", f"must be from 1 to {_MAX_PAGE_ITEMS}.")
    limit = int(limit_text)

    # An item that was given twice is listed once, or a client that pages by id could go round for ever.
    items = list({item.id: item for item in items}.values())
    if order == "desc":
        items.reverse()
    if after_id := http.query_params.get("after"):
        items = items[_index_of(items, after_id) + 1 :]
    return _write_list(items[:limit], has_more=len(items) > limit)


def _write_list(items: list[StoredItem], *, has_more: bool) -> Json:
    return {
        "object": "list",
        "data": [item.with_defaults() for item in items],
        "first_id": items[0].id if items else "",
        "last_id": items[-1].id if items else "",
        "has_more": has_more,
    }


def _index_of(items: list[StoredItem], item_id: str) -> int:
    for index, item in enumerate(items):
        if item.id == item_id:
            return index
    raise RequestError(404, f"Item with id '{item_id[:200]}' not found.")
