"""The routes that pose as an LLM provider."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route

from bethemodel.core.billing import CacheUse
from bethemodel.core.headers import NO_TIMEOUT_HEADER
from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json, ascii_json, replace_surrogates
from bethemodel.core.reply import Failure, Reply, RequestError
from bethemodel.core.request import Request
from bethemodel.core.turn import Delivery, InternalTurn
from bethemodel.server import body, guards
from bethemodel.server.responses.routes import Stored
from bethemodel.server.responses.store import Store
from bethemodel.server.waiting import HeartbeatConfig, ThreadSafeEvent, TurnResponse, error_response
from bethemodel.tokens import vocabulary
from bethemodel.tokens.cache import CacheEntry, PromptCache
from bethemodel.tokens.count import uncounted
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire import agents, chat, messages, models, responses
from bethemodel.wire.base import Wire
from bethemodel.wire.overflow import context_too_long
from bethemodel.wire.responses import compaction

_QUICK_TO_COUNT = 100_000  # characters. A request with more that are new goes on the desk first, and its counts follow.
_NOT_WORTH_A_THREAD = 10_000  # bytes
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]

log = logging.getLogger("bethemodel")

Handler = Callable[[HttpRequest], Awaitable[Response | Json]]


class _Overflow(Exception):
    """A request is larger than the context window. The client is told in its provider's words, the desk in ours."""

    def __init__(self, wire: str, tokens: int, window: int) -> None:
        super().__init__(
            f"A request of {tokens:,} tokens was refused with 400: the context window is set to {window:,}. "
            "That is desk.context_window, which is also under What if, in Misbehave."
        )
        self.failure = context_too_long(wire, tokens, window)


@dataclass
class Provider:
    inbox: Inbox
    api_key: str
    pace: HeartbeatConfig
    store: Store = field(default_factory=Store, repr=False)
    _cache: PromptCache = field(default_factory=PromptCache, repr=False)
    _cached: dict[str, CacheEntry] = field(
        default_factory=dict, repr=False
    )  # by turn id, so that a retry keeps its place

    def routes(self) -> list[Route]:
        """Paths are written without /v1, which the app strips. The last route takes whatever is left."""
        handlers: list[tuple[str, str, Handler]] = [
            ("GET", "/models", self._models),
            ("GET", "/models/{name:path}", self._models),
            ("POST", "/chat/completions", self._chat),
            ("POST", "/messages", self._messages),
            ("POST", "/messages/count_tokens", self._count_messages),
            ("POST", "/responses", self._responses),
            ("POST", "/responses/input_tokens", self._count_responses),
            ("POST", "/responses/compact", self._compact),
            *Stored(self.store).routes(),
        ]
        routes = [Route(path, self._guarded(handler), methods=[method]) for method, path, handler in handlers]
        return [*routes, Route("/{path:path}", self._guarded(self._not_found), methods=_METHODS)]

    def _guarded(self, handler: Handler) -> Callable[[HttpRequest], Awaitable[Response]]:
        async def endpoint(http: HttpRequest) -> Response:
            try:
                guards.require_key(http, self.api_key)
                result = await handler(http)
                return result if isinstance(result, Response) else json_response(result)
            except ClientDisconnect:
                return Response(status_code=400)
            except _Overflow as overflow:
                self.inbox.report(str(overflow))
                return error_response(_dialect(http), overflow.failure)
            except RequestError as refused:
                failure = refused.failure
            except Exception as error:
                log.exception("A request could not be handled")
                failure = Failure(500, f"Be the Model could not handle this request: {error!r}")
            self.inbox.report(replace_surrogates(f"A request was refused with {failure.status}. {failure.message}"))
            return error_response(_dialect(http), failure)

        return endpoint

    async def _chat(self, http: HttpRequest) -> Response:
        return self._queue(await self._fitting(http, chat.parse), chat, http)

    async def _messages(self, http: HttpRequest) -> Response:
        turn = await self._fitting(http, messages.parse)
        if turn.request.max_tokens == 0:  # it only warms the prompt cache, so the learner has nothing to write
            turn.finish(Reply(stop="length"))
            return TurnResponse(turn, messages, ThreadSafeEvent(), None, self._enter_cache(turn))
        return self._queue(turn, messages, http)

    async def _responses(self, http: HttpRequest) -> Response:
        memories = []

        def parse(sent: Json) -> Request:
            memories.append(self.store.recall(sent))
            return responses.parse(sent, memories[0])

        response = self._queue(await self._fitting(http, parse), responses, http)
        response.before_reply = partial(self.store.complete, self.store.begin(response.turn, memories[0]))
        return response

    async def _compact(self, http: HttpRequest) -> Response:
        turn = await self._fitting(http, lambda sent: compaction.parse(sent, self.store.recall(sent)))
        return self._queue(turn, compaction, http)

    async def _count_messages(self, http: HttpRequest) -> Json:
        return {"input_tokens": await _count(http, messages.parse_context)}

    async def _count_responses(self, http: HttpRequest) -> Json:
        count = await _count(http, lambda sent: responses.parse_context(sent, self.store.recall(sent)))
        return {"object": "response.input_tokens", "input_tokens": count}

    async def _models(self, http: HttpRequest) -> Json:
        name = http.path_params.get("name")
        return models.model(name) if name else models.listing()

    async def _not_found(self, http: HttpRequest) -> Response:
        advice = "Try POST /v1/chat/completions, /v1/responses or /v1/messages."
        raise RequestError(
            404, f"There is no {http.method} /v1{http.scope['path'][:200]} here. {advice}", code="unknown_url"
        )

    def _queue(self, turn: InternalTurn, wire: Wire, http: HttpRequest) -> TurnResponse:
        alarm = ThreadSafeEvent()
        turn.delivery = Delivery(alarm.set)
        pace = None if NO_TIMEOUT_HEADER in http.headers else self.pace
        turn = self.inbox.admit(turn)
        return TurnResponse(turn, wire, alarm, pace, self._enter_cache(turn))

    def _enter_cache(self, turn: InternalTurn) -> Callable[[], CacheUse]:
        """Take the turn's place in the cache now, in order of arrival. The work is left until it is on show."""
        if turn.id not in self._cached:
            self._cached[turn.id] = self._cache.add(turn, self.inbox.prices.cache)
        return partial(self._cache.use, self._cached[turn.id])

    async def _fitting(self, http: HttpRequest, parse: Callable[[Json], Request]) -> InternalTurn:
        """A turn that fits the context window. Only when one is set must a large request be counted first."""
        turn, window = await _turn(http, parse), self.inbox.context_window
        if window is not None and (total := await asyncio.to_thread(lambda: turn.tokens.total)) > window:
            raise _Overflow(turn.request.wire, total, window)
        return turn


async def _turn(http: HttpRequest, parse: Callable[[Json], Request]) -> InternalTurn:
    data, encoding = await body.receive(http), http.headers.get("content-encoding", "")

    def prepare() -> InternalTurn:
        request = parse(body.decode(data, encoding))
        turn = InternalTurn(agents.identify_client(request, http.headers), TOKENIZER, context_too_long)
        if uncounted(request) < _QUICK_TO_COUNT:
            turn.count_tokens()
        return turn

    at_once = len(data) < _NOT_WORTH_A_THREAD and not encoding and vocabulary.loaded()
    return prepare() if at_once else await asyncio.to_thread(prepare)


async def _count(http: HttpRequest, parse: Callable[[Json], Request]) -> int:
    turn = await _turn(http, parse)
    return await asyncio.to_thread(lambda: turn.tokens.total)


def _dialect(http: HttpRequest) -> Wire:
    """Whose shape an error takes. The path decides, and where both providers have it or neither, a header does."""
    first = http.scope["path"].split("/")[1]
    if first in ("chat", "responses", "conversations"):
        return chat
    return messages if first == "messages" or "anthropic-version" in http.headers else chat


def json_response(value: Json) -> Response:
    return Response(ascii_json(value), media_type="application/json")
