"""A room's server. It has no route to the API or to the instructor's desk, so it may listen beyond this machine."""

import asyncio
import contextlib
import ipaddress
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bethemodel.core.json_text import Json, ascii_json
from bethemodel.core.reply import RequestError
from bethemodel.room import projector
from bethemodel.room.dealer import Dealer
from bethemodel.room.resources import ASSETS, TEMPLATES
from bethemodel.server import body, guards, pages

MAX_MESSAGE, MAX_NAME = 100_000, 24
_WRONG_LINK = "This link is not for a room that is open. Ask for the current one."


@dataclass
class Routes:
    dealer: Dealer
    address: str
    warning: str
    poll: float  # seconds. Each poll shows that a seat is still there, so none is held for long.
    code: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    token: str = field(default_factory=lambda: secrets.token_hex(24))

    @property
    def join_url(self) -> str:
        return f"{self.address}/?code={self.code}"

    def app(self) -> Starlette:
        posts = {"/join": self._join, "/act": self._act, "/projector-act": self._project}
        return Starlette(
            routes=[
                Route("/", self._seat_page),
                Route("/projector", self._projector_page),
                pages.static_route("/static", ASSETS),
                *(Route(path, _json(handler), methods=["POST"]) for path, handler in posts.items()),
            ]
        )

    async def _seat_page(self, request: Request) -> Response:
        invited = guards.matches(request.query_params.get("code"), self.code)
        return pages.page(TEMPLATES, ASSETS, "join.html") if invited else PlainTextResponse(_WRONG_LINK, 403)

    async def _projector_page(self, request: Request) -> Response:
        allowed = self._is_instructor(request, request.query_params.get(pages.TOKEN_PARAMETER))
        return pages.page(TEMPLATES, ASSETS, "screen.html") if allowed else PlainTextResponse(_WRONG_LINK, 403)

    async def _join(self, request: Request, message: Json) -> Json:
        if not guards.matches(message.get("token"), self.code):
            raise RequestError(403, _WRONG_LINK)
        name = " ".join("".join(c if c.isprintable() else " " for c in str(message.get("name", ""))).split())
        if not 0 < len(name) <= MAX_NAME:
            return {"error": f"Give a name of 1 to {MAX_NAME} characters."}
        try:
            return {"result": (await asyncio.to_thread(self.dealer.join, name)).token}
        except RequestError as refused:
            return {"error": refused.failure.message}

    async def _act(self, request: Request, message: Json) -> Json:
        if (seat := self.dealer.seats.get(str(message.pop("token", "")))) is None:
            raise RequestError(403, _WRONG_LINK)
        seat.heard = time.monotonic()
        if message.get("action") in ("leave", "open"):
            seat.left = message["action"] == "leave"
            if seat.left:
                return {"result": None}
        if message.get("wait"):
            await pages.wait_for_change(seat.state.inbox, message.get("after"), self.poll)
        return await asyncio.to_thread(seat.perform, message)

    async def _project(self, request: Request, message: Json) -> Json:
        if not self._is_instructor(request, message.get("token")):
            raise RequestError(403, _WRONG_LINK)
        return {"result": await asyncio.to_thread(projector.perform, self.dealer, self.join_url, self.warning, message)}

    def _is_instructor(self, request: Request, token: object) -> bool:
        """The projector's address is on show to the whole room, so its token counts only on this machine."""
        client, server = request.client, request.scope.get("server")
        with contextlib.suppress(ValueError):
            if client and (ipaddress.ip_address(client.host).is_loopback or (server and client.host == server[0])):
                return guards.matches(token, self.token)
        return False


def _json(handler: Callable[[Request, Json], Awaitable[Json]]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            answer, status = await handler(request, body.decode(await body.receive(request, MAX_MESSAGE))), 200
        except ClientDisconnect:
            answer, status = {}, 400
        except RequestError as refused:
            answer, status = {"error": refused.failure.message}, refused.failure.status
        return Response(ascii_json(answer), status, media_type="application/json")

    return endpoint
