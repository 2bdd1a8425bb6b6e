"""The simplest desk that could work: the whole request, escaped, in one ipywidgets.HTML."""

import html
import itertools
import json

import ipywidgets
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from bethemodel.desk.script_texts import widget_texts
from bethemodel.server.thread import ServerThread, listen


def start():
    """Open the baseline in the desk's panel, and return its port."""
    view, numbers = ipywidgets.HTML("The baseline is ready"), itertools.count(1)

    async def show(request):
        body = await request.json()
        items = [(message["role"], message["content"]) for message in body["messages"]]
        items += [(tool["function"]["name"], json.dumps(tool)) for tool in body.get("tools", [])]
        folds = (f"<details><summary>{html.escape(a)}</summary><pre>{html.escape(b)}</pre></details>" for a, b in items)
        view.value = f'<div data-turn="{next(numbers)}">{"".join(folds)}</div>'
        return Response()

    view.send(
        {"connection": {"kit": "bethemodel", "token": "baseline", "texts": widget_texts()}}
    )  # the plugin hears it
    listener = listen(0)
    ServerThread(Starlette(routes=[Route("/v1/chat/completions", show, methods=["POST"])]), listener)
    return listener.getsockname()[1]
