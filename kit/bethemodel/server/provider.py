"""The routes that pose as an LLM provider."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route

from bethemodel.core.inbox import Inbox
from bethemodel.core.jsontext import Json, whole
from bethemodel.core.reply import Failure, Refused
from bethemodel.core.turn import Delivery, Turn
from bethemodel.server import body, guards
from bethemodel.server.waiting import Alarm, Pace, TurnResponse, error_response
from bethemodel.tokens.count import count_request
from bethemodel.wire import agents, chat, models
from bethemodel.wire.base import Wire, dump

PATIENT_HEADER = "x-bethemodel-patient"  # sent by a client that never times out
_QUICK_TO_COUNT = 100_000  # bytes. A larger request goes on the desk first, and its counts follow.
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]

log = logging.getLogger("bethemodel")

Handler = Callable[[HttpRequest], Awaitable[Response]]


@dataclass
class Provider:
    inbox: Inbox
    api_key: str
    pace: Pace

    def routes(self) -> list[Route]:
        """Paths are written without /v1, which the app strips. The last route takes whatever is left."""
        return [
            self._route("GET", "/models", chat, self._models),
            self._route("GET", "/models/{name:path}", chat, self._models),
            self._route("POST", "/chat/completions", chat, partial(self._ask, chat)),
            Route("/{path:path}", self._guarded(chat, self._not_found), methods=_METHODS),
        ]

    def _route(self, method: str, path: str, wire: Wire, handler: Handler) -> Route:
        return Route(path, self._guarded(wire, handler), methods=[method])

    def _guarded(self, wire: Wire, handler: Handler) -> Handler:
        async def endpoint(http: HttpRequest) -> Response:
            try:
                guards.require_key(http, self.api_key)
                return await handler(http)
            except ClientDisconnect:
                return Response(status_code=400)
            except Refused as refused:
                failure = refused.failure
            except Exception as error:
                log.exception("A request could not be handled")
                failure = Failure(500, f"Be the Model could not handle this request: {error!r}")
            self.inbox.report(whole(f"A request was refused with {failure.status}. {failure.message}"))
            return error_response(wire, failure)

        return endpoint

    async def _ask(self, wire: Wire, http: HttpRequest) -> Response:
        data = await body.receive(http)

        def prepare() -> Turn:
            request = wire.parse(body.decode(data, http.headers.get("content-encoding", "")))
            turn = Turn(agents.recognise(request, http.headers), count_request)
            if len(data) < _QUICK_TO_COUNT and "content-encoding" not in http.headers:
                _ = turn.tokens
            return turn

        turn, alarm = await asyncio.to_thread(prepare), Alarm()
        turn.delivery = Delivery(alarm.ring)
        pace = None if PATIENT_HEADER in http.headers else self.pace
        return TurnResponse(self.inbox.admit(turn), wire, alarm, pace)

    async def _models(self, http: HttpRequest) -> Response:
        name = http.path_params.get("name")
        return json_response(models.model(name) if name else models.listing())

    async def _not_found(self, http: HttpRequest) -> Response:
        message = f"There is no {http.method} /v1{http.scope['path'][:200]} here. Try POST /v1/chat/completions."
        raise Refused(404, message, code="unknown_url")


def json_response(value: Json) -> Response:
    return Response(dump(value), media_type="application/json")
