"""The desk's own routes: its web page, and the actions that every view of it sends."""

import asyncio
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import ascii_json
from bethemodel.core.reply import RequestError
from bethemodel.desk import actions
from bethemodel.desk.resources import ASSETS, TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.render.assets import Assets
from bethemodel.render.templates import Templates
from bethemodel.server import body, guards
from bethemodel.server.waiting import ThreadSafeEvent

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
            static_route("/desk/static", ASSETS),
            Route("/desk/act", self._act, methods=["POST"]),
        ]

    async def _page(self, request: Request) -> Response:
        if not guards.matches(request.query_params.get(TOKEN_PARAMETER), self.token):
            return PlainTextResponse(_WRONG_TOKEN, 403)
        return page(TEMPLATES, ASSETS, "page.html")

    async def _act(self, request: Request) -> Response:
        try:
            message = await asyncio.to_thread(body.decode, await body.receive(request))
        except ClientDisconnect:
            return Response(status_code=400)
        except RequestError as refused:
            return Response(ascii_json({"error": refused.failure.message}), refused.failure.status)
        if not guards.matches(message.pop("token", None), self.token):
            return Response(ascii_json({"error": _WRONG_TOKEN}), 403, media_type="application/json")
        if message.get("wait"):
            await wait_for_change(self.state.inbox, message.get("after"), _LONG_POLL)
        result = await asyncio.to_thread(actions.perform, self.state, message)
        # The token travels in a plain body, so browsers send no preflight, and only its holder may read the answer.
        headers = {"access-control-allow-origin": request.headers["origin"]} if "origin" in request.headers else {}
        return Response(ascii_json(result), headers=headers, media_type="application/json")


def page(templates: Templates, assets: Assets, template: str) -> Response:
    return HTMLResponse(templates.render(template, styles=assets.stylesheets), headers=_PAGE_HEADERS)


def static_route(prefix: str, assets: Assets) -> Route:
    async def static(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in assets.paths:
            return PlainTextResponse("There is no such file.", 404)
        return Response(assets.source(name), media_type="text/css" if name.endswith(".css") else "text/javascript")

    return Route(prefix + "/{name}", static)


async def wait_for_change(inbox: Inbox, revision: object, seconds: float) -> None:
    alarm = ThreadSafeEvent()
    with inbox.watch(alarm.set):
        if revision == inbox.revision and not inbox.closed:
            await alarm.wait(asyncio.get_running_loop().time() + seconds)
