"""The routes that read and change the store. None of them waits for the learner."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from starlette.requests import Request

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.core.turn import TurnClosed
from bethemodel.server import body
from bethemodel.server.responses.store import CANCELLED, Conversation, Store
from bethemodel.wire.fields import invalid, optional
from bethemodel.wire.responses.history import Entry
from bethemodel.wire.responses.items import read_item, tools_added_by

_PAGE, _MAX_PAGE = 20, 100

Handler = Callable[[Request], Awaitable[Json]]


@dataclass
class Stored:
    store: Store

    def routes(self) -> list[tuple[str, str, Handler]]:
        return [
            ("GET", "/responses/{id}", self._response),
            ("DELETE", "/responses/{id}", self._delete_response),
            ("GET", "/responses/{id}/input_items", self._input_items),
            ("POST", "/responses/{id}/cancel", self._cancel),
            ("POST", "/conversations", self._create),
            ("GET", "/conversations/{id}", self._retrieve),
            ("POST", "/conversations/{id}", self._update),
            ("DELETE", "/conversations/{id}", self._delete),
            ("GET", "/conversations/{id}/items", self._items),
            ("POST", "/conversations/{id}/items", self._add_items),
            ("GET", "/conversations/{id}/items/{item}", self._item),
            ("DELETE", "/conversations/{id}/items/{item}", self._delete_item),
        ]

    async def _response(self, http: Request) -> Json:
        if http.query_params.get("stream") == "true":
            raise invalid("stream", "is not supported when retrieving a response.")
        return self.store.record(http.path_params["id"]).body()

    async def _delete_response(self, http: Request) -> Json:
        self.store.delete_record(http.path_params["id"])
        return {"id": http.path_params["id"], "object": "response.deleted", "deleted": True}

    async def _input_items(self, http: Request) -> Json:
        return _page(self.store.record(http.path_params["id"]).given.entries(), http)

    async def _cancel(self, http: Request) -> Json:
        record = self.store.record(http.path_params["id"])
        try:
            record.turn.finish(CANCELLED)
        except TurnClosed:
            if record.body()["status"] != "cancelled":
                raise RequestError(400, "This response has been answered, so it cannot be cancelled.") from None
        return record.body()

    async def _create(self, http: Request) -> Json:
        sent = await _sent(http)
        conversation = Conversation(optional(sent, "metadata", dict) or {})
        self._append(conversation, sent)
        self.store.add_conversation(conversation)
        return _described(conversation)

    async def _retrieve(self, http: Request) -> Json:
        return _described(self._named(http))

    async def _update(self, http: Request) -> Json:
        conversation = self._named(http)
        conversation.metadata = optional(await _sent(http), "metadata", dict) or {}
        return _described(conversation)

    async def _delete(self, http: Request) -> Json:
        self.store.delete_conversation(http.path_params["id"])
        return {"id": http.path_params["id"], "object": "conversation.deleted", "deleted": True}

    async def _items(self, http: Request) -> Json:
        return _page(self._named(http).history.entries(), http)

    async def _add_items(self, http: Request) -> Json:
        if not (sent := await _sent(http)).get("items"):
            raise invalid("items", "must have at least one item.")
        return _listing(self._append(self._named(http), sent), has_more=False)

    async def _item(self, http: Request) -> Json:
        entries = self._named(http).history.entries()
        return entries[_position(entries, http.path_params["item"])].listed()

    async def _delete_item(self, http: Request) -> Json:
        conversation = self._named(http)
        entries = conversation.history.entries()
        self.store.delete_entry(conversation, entries[_position(entries, http.path_params["item"])])
        return _described(conversation)

    def _named(self, http: Request) -> Conversation:
        return self.store.conversation(http.path_params["id"])

    def _append(self, conversation: Conversation, sent: Json) -> list[Entry]:
        optional(sent, "items", list)
        entries = self.store.entries(sent, "items", conversation.id)
        for index, entry in enumerate(entries):  # a bad item is refused now, or it would spoil every later request
            read_item(entry.node, f"items[{index}]")
            tools_added_by(entry.node, f"items[{index}]")
        self.store.add(entries, conversation)
        return entries


async def _sent(http: Request) -> Json:
    data = await body.receive(http)
    return await asyncio.to_thread(body.decode, data, http.headers.get("content-encoding", "")) if data else {}


def _described(conversation: Conversation) -> Json:
    return {
        "id": conversation.id,
        "object": "conversation",
        "created_at": conversation.created,
        "metadata": conversation.metadata,
    }


def _page(entries: list[Entry], http: Request) -> Json:
    query = http.query_params
    order, limit = query.get("order", "desc"), query.get("limit", str(_PAGE))
    if order not in ("asc", "desc"):
        raise invalid("order", "must be 'asc' or 'desc'.")
    if limit not in map(str, range(1, _MAX_PAGE + 1)):
        raise invalid("limit", f"must be from 1 to {_MAX_PAGE}.")
    # An item that was given twice is listed once, or a client that pages by id could go round for ever.
    entries = list({entry.id: entry for entry in entries}.values())[:: 1 if order == "asc" else -1]
    if after := query.get("after"):
        entries = entries[_position(entries, after) + 1 :]
    return _listing(entries[: int(limit)], has_more=len(entries) > int(limit))


def _listing(entries: list[Entry], *, has_more: bool) -> Json:
    first, last = (entries[0].id, entries[-1].id) if entries else ("", "")
    data = [entry.listed() for entry in entries]
    return {"object": "list", "data": data, "first_id": first, "last_id": last, "has_more": has_more}


def _position(entries: list[Entry], name: str) -> int:
    for index, entry in enumerate(entries):
        if entry.id == name:
            return index
    raise RequestError(404, f"Item with id '{name[:200]}' not found.")
