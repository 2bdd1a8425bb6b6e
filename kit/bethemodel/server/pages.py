"""The desk's own routes: its web page, and the actions that every view of it sends."""

import asyncio
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from bethemodel.core.inbox import Inbox
from bethemodel.core.reply import Refused
from bethemodel.desk import actions, assets
from bethemodel.desk.render import render
from bethemodel.desk.state import DeskState
from bethemodel.server import body, guards
from bethemodel.server.waiting import Alarm
from bethemodel.wire.base import dump

TOKEN_PARAMETER = "desk_token"  # not "token", which Jupyter would take for its own
_LONG_POLL = 25
_WRONG_TOKEN = "This link belongs to a desk that has stopped. Run the start cell again and use its new link."
_PAGE_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; base-uri 'none'",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


@dataclass
class Pages:
    """These are guarded by token and not by Host, since Jupyter's proxy passes its own Host and cookies along."""

    state: DeskState
    token: str

    def routes(self) -> list[Route]:
        return [
            Route("/desk", self._page),
            Route("/desk/static/{name}", static),
            Route("/desk/act", self._act, methods=["POST"]),
        ]

    async def _page(self, request: Request) -> Response:
        if not guards.matches(request.query_params.get(TOKEN_PARAMETER), self.token):
            return PlainTextResponse(_WRONG_TOKEN, 403)
        return page("page.html")

    async def _act(self, request: Request) -> Response:
        try:
            message = await asyncio.to_thread(body.decode, await body.receive(request))
        except ClientDisconnect:
            return Response(status_code=400)
        except Refused as refused:
            return Response(dump({"error": refused.failure.message}), refused.failure.status)
        if not guards.matches(message.pop("token", None), self.token):
            return Response(dump({"error": _WRONG_TOKEN}), 403, media_type="application/json")
        if message.get("wait"):
            await change_after(self.state.inbox, message.get("after"), _LONG_POLL)
        result = await asyncio.to_thread(actions.perform, self.state, message)
        # The token travels in a plain body, so browsers send no preflight, and only its holder may read the answer.
        headers = {"access-control-allow-origin": request.headers["origin"]} if "origin" in request.headers else {}
        return Response(dump(result), headers=headers, media_type="application/json")


def page(template: str) -> Response:
    return HTMLResponse(render(template, styles=assets.STYLES), headers=_PAGE_HEADERS)


async def static(request: Request) -> Response:
    name = request.path_params["name"]
    if (source := assets.files().get(name)) is None:
        return PlainTextResponse("There is no such file.", 404)
    return Response(source, media_type="text/css" if name.endswith(".css") else "text/javascript")


async def change_after(inbox: Inbox, revision: object, seconds: float) -> None:
    alarm = Alarm()
    with inbox.watch(alarm.ring):
        if revision == inbox.revision and not inbox.closed:
            await alarm.wait(asyncio.get_running_loop().time() + seconds)
