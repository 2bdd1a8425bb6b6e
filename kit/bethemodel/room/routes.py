"""A room's server. It has no route to the API or to the instructor's desk, so it may listen beyond this machine."""

import asyncio
import ipaddress
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.desk.dispatch import answer_from
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import validate
from bethemodel.desk.script_texts import page_texts
from bethemodel.i18n import N_, _
from bethemodel.room.projector import ButtonPress, render_projector
from bethemodel.room.resources import ASSETS, TEMPLATES
from bethemodel.room.scheduler import Scheduler
from bethemodel.server import body, guards, pages

MAX_MESSAGE_BYTES = 100_000
MAX_NAME_CHARACTERS = 24
_WRONG_LINK = N_("This link is not for a room that is open. Ask for the current one.")


class Join(BaseModel):
    """The message that asks for a seat."""

    name: str = ""

    def perform(self, scheduler: Scheduler) -> str:
        """Make the seat, and return its token. The name goes on the projector, so it is made one short line."""
        printable = "".join(character if character.isprintable() else " " for character in self.name)
        name = " ".join(printable.split())
        if not 0 < len(name) <= MAX_NAME_CHARACTERS:
            raise UserError(_("Give a name of 1 to {limit} characters.").format(limit=MAX_NAME_CHARACTERS))
        return scheduler.add_seat(name).token


@dataclass
class RoomRoutes:
    """The pages and actions of a room. The join code, a seat's token and the projector's each open only their own."""

    scheduler: Scheduler
    origin: str  # where attendees reach this server, such as http://192.168.0.5:8770
    warning: str
    join_code: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    projector_token: str = field(default_factory=lambda: secrets.token_hex(24))

    @property
    def join_url(self) -> str:
        """The link that attendees open."""
        return f"{self.origin}/?code={self.join_code}"

    def create_app(self) -> Starlette:
        """Make the application that serves these routes."""
        return Starlette(
            routes=[
                Route("/", self._get_seat_page),
                Route("/projector", self._get_projector_page),
                pages.static_route("/static", ASSETS),
                _json_route("/join", self._post_join),
                _json_route("/act", self._post_seat_action),
                _json_route("/projector-act", self._post_projector_action),
            ]
        )

    async def _get_seat_page(self, request: Request) -> Response:
        if not guards.matches(request.query_params.get("code"), self.join_code):
            return PlainTextResponse(_(_WRONG_LINK), 403)
        return pages.page_response(TEMPLATES, ASSETS, "join.html", _seat_texts())

    async def _get_projector_page(self, request: Request) -> Response:
        if not self._is_instructor(request, request.query_params.get(pages.TOKEN_PARAMETER)):
            return PlainTextResponse(_(_WRONG_LINK), 403)
        return pages.page_response(TEMPLATES, ASSETS, "projector.html", script_texts={})

    async def _post_join(self, request: Request, message: Json) -> Json:
        if not guards.matches(message.get("token"), self.join_code):
            raise RequestError(403, _(_WRONG_LINK))
        return await asyncio.to_thread(answer_from, lambda: validate(message, Join).perform(self.scheduler))

    async def _post_seat_action(self, request: Request, message: Json) -> Json:
        seat = self.scheduler.seats.get(str(message.pop("token", "")))
        if seat is None:
            raise RequestError(403, _(_WRONG_LINK))
        seat.last_seen = time.monotonic()
        # Each poll shows that the attendee is still there, so it must end well before they would count as absent.
        await pages.hold_long_poll(seat.state.inbox, message, self.scheduler.absence_timeout_s / 3)
        return await asyncio.to_thread(seat.perform, message)

    async def _post_projector_action(self, request: Request, message: Json) -> Json:
        if not self._is_instructor(request, message.get("token")):
            raise RequestError(403, _(_WRONG_LINK))

        def press_and_render() -> str:
            validate(message, ButtonPress).perform(self.scheduler)
            return render_projector(self.scheduler, self.join_url, self.warning)

        return await asyncio.to_thread(answer_from, press_and_render)

    def _is_instructor(self, request: Request, token: object) -> bool:
        """Check the projector's token. The whole room can see its address, so it counts only from this machine."""
        return _is_from_this_machine(request) and guards.matches(token, self.projector_token)


def _is_from_this_machine(request: Request) -> bool:
    if request.client is None:
        return False
    try:
        is_loopback = ipaddress.ip_address(request.client.host).is_loopback
    except ValueError:
        return False
    server_host, _server_port = request.scope.get("server") or (None, None)
    return is_loopback or request.client.host == server_host


def _json_route(path: str, handler: Callable[[Request, Json], Awaitable[Json]]) -> Route:
    """Make a POST route whose handler takes a small JSON message and returns a JSON answer."""

    async def endpoint(request: Request) -> Response:
        try:
            message = body.decode(await body.receive(request, MAX_MESSAGE_BYTES))
            return pages.json_response(await handler(request, message))
        except ClientDisconnect:
            return Response(status_code=400)
        except RequestError as error:
            return pages.json_response({"error": error.failure.message}, error.failure.status)

    return Route(path, endpoint, methods=["POST"])


def _seat_texts() -> dict[str, str]:
    """Return the texts that a seat's scripts show by themselves."""
    return page_texts() | {
        "unreachable": _("The room cannot be reached. Trying again; you keep your seat."),
        "cannotJoin": _("The room cannot be reached. Check your network, and try again."),
        "left": _("You have left. Reload this page to come back."),
    }
