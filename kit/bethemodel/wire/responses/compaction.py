"""/responses/compact: a turn whose reply is the summary that replaces the history."""

from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply, Usage
from bethemodel.core.request import Request, ToolChoice
from bethemodel.core.turn import InternalTurn
from bethemodel.wire import responses
from bethemodel.wire.fields import invalid
from bethemodel.wire.responses.history import NOTHING_STORED, StoredContext
from bethemodel.wire.responses.summary import encode_summary
from bethemodel.wire.responses.translating import write_image
from bethemodel.wire.responses.writing import response_id, write_usage


def parse(body: Json, stored: StoredContext = NOTHING_STORED) -> Request:
    """Read the body as an ordinary request, but allow only text as the reply."""
    request = responses.parse(body, stored)
    if request.stream:
        raise invalid("stream", "is not supported when compacting.")
    return replace(
        request, purpose="compaction", tool_choice=ToolChoice("none"), output_schema=None, output_prompt=None
    )


def write_response(turn: InternalTurn, reply: Reply, usage: Usage) -> Json:
    """Return the new history: the user's messages, and then the summary."""
    summary = {"type": "compaction", "id": f"cmp_{turn.id}", "encrypted_content": encode_summary(reply.text)}
    return {
        "id": response_id(turn),
        "object": "response.compaction",
        "created_at": int(turn.arrived),
        "output": [*_write_user_messages(turn), summary],
        "usage": write_usage(usage),
    }


def _write_user_messages(turn: InternalTurn) -> list[Json]:
    """Return the user's words and pictures, which a compaction keeps. All else is left to the summary."""
    contents: list[list[Json]] = []  # for each message, its parts
    for item in turn.request.items:
        if not item.continues:
            contents.append([])
        if item.role != "user" or item.kind != "text":
            continue
        if item.images:
            contents[-1] += [write_image(image) for image in item.images]
        else:
            contents[-1].append({"type": "input_text", "text": item.text})
    kept = [content for content in contents if content]
    return [
        {"type": "message", "id": f"msg_{turn.id}{index}", "role": "user", "status": "completed", "content": content}
        for index, content in enumerate(kept)
    ]


# The Responses wire, with another path, parser and body.
WIRE = replace(responses.WIRE, path="/responses/compact", parse=parse, write_response=write_response)
