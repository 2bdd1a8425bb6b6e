"""Downloading a conversation, and opening one that was saved."""

import time
from collections.abc import Callable

from bethemodel.core.conversation import related_turns
from bethemodel.core.json_text import Json
from bethemodel.core.turn import InternalTurn
from bethemodel.desk.draft import UserError
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.recording import lines, page


def _conversation(state: DeskState, number: object) -> list[InternalTurn]:
    return related_turns(state.inbox.turns(), state.turn(number))


def _panel(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("recordings.html", "panel")


def _opener(state: DeskState) -> str:
    return TEMPLATES.macro("recordings.html", "opener")


def _download(state: DeskState, message: Json) -> Json:
    turns = _conversation(state, message.get("turn"))
    suffix, write = ("html", page.write) if message["fields"].get("kind") == "html" else ("jsonl", lines.write)
    name = time.strftime(f"conversation-%Y%m%d-%H%M%S.{suffix}", time.localtime(turns[0].arrived))
    return {
        "download": {"name": name, "text": write(turns, [state.token])},
        "html": TEMPLATES.macro("recordings.html", "downloaded", name, len(turns)),
    }


def _open(state: DeskState, message: Json) -> Json:
    # The browser reads any file as UTF-8. A recording is ASCII, so one saved as UTF-16 loses only its byte order mark.
    text = str(message["fields"].get("file", "")).lstrip("\ufffd")
    data = text.encode().replace("\ufffd".encode(), b"\xff")  # bytes that it could not read are a fault again
    try:
        turns, damage = lines.read(data, "The file")
    except ValueError as error:
        raise UserError(str(error)) from None
    for turn in turns:
        turn.count_tokens()
    state.inbox.import_turns(turns)
    if damage:
        state.inbox.report(damage)
    return {"select": turns[0].number}


FRAGMENTS: dict[str, Callable[..., str]] = {"panel": _panel, "opener": _opener}
ACTIONS: dict[str, Callable[[DeskState, Json], object]] = {"download": _download, "open": _open}
