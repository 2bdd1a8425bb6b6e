"""The Responses routes that read a request. They have the steps of any wire, with the store before and after."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.requests import Request as HttpRequest

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.server.connection import Connection
from bethemodel.server.endpoint import RouteTable, json_handler
from bethemodel.server.intake import check_context_window, make_turn, read_body, total_tokens
from bethemodel.server.responses.store import Store
from bethemodel.server.waiting import TurnQueue
from bethemodel.wire import responses
from bethemodel.wire.responses import compaction
from bethemodel.wire.responses.history import StoredContext


@dataclass(frozen=True)
class TurnRoutes:
    """Creating a response, compacting a history, and counting tokens."""

    inbox: Inbox
    queue: TurnQueue
    store: Store

    def routes(self) -> RouteTable:
        """Return each route's method, path and handler."""
        return [
            ("POST", responses.WIRE.path, self._create_response),
            ("POST", responses.COUNT_ROUTE.path, json_handler(self._count_tokens)),
            ("POST", compaction.WIRE.path, self._compact),
        ]

    async def _create_response(self, connection: Connection) -> None:
        turn, stored = await self._read_turn(connection.request, responses.parse)
        await check_context_window(turn, self.inbox.context_window)
        if responses.WIRE.only_warms_cache(turn.request):
            turn.finish(Reply())  # the learner has nothing to write
        async with self.queue.hold(turn, responses.WIRE, connection) as client:
            response = self.store.add_response(client.turn, stored.history)
            outcome = await client.wait_for_outcome()
            if isinstance(outcome, Reply):
                self.store.add_output(response)  # before it is sent, since the client may refer to it at once
            await client.send(outcome)

    async def _compact(self, connection: Connection) -> None:
        """Ask the learner for a summary. It is not stored, because the client sends it back itself."""
        turn, _stored = await self._read_turn(connection.request, compaction.parse)
        await check_context_window(turn, self.inbox.context_window)
        async with self.queue.hold(turn, compaction.WIRE, connection) as client:
            outcome = await client.wait_for_outcome()
            await client.send(outcome)

    async def _count_tokens(self, http: HttpRequest) -> Json:
        turn, _stored = await self._read_turn(http, responses.parse_context)
        return responses.COUNT_ROUTE.write_response(await total_tokens(turn))

    async def _read_turn(
        self, http: HttpRequest, parse: Callable[[Json, StoredContext], Request]
    ) -> tuple[InternalTurn, StoredContext]:
        """Return a turn that includes the history which the request refers to, and what the store gave for that."""
        body = await read_body(http)
        stored = self.store.context_for(body.json)
        turn = await make_turn(body, lambda json: parse(json, stored))
        return turn, stored
