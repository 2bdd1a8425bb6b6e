"""/responses/compact, as a wire of its own: the reply's text is the summary that replaces the history."""

from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply, Usage
from bethemodel.core.request import Image, Request, ToolChoice
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.fields import invalid
from bethemodel.wire.openai_errors import error as error
from bethemodel.wire.responses import reading
from bethemodel.wire.responses.streaming import Stream as Stream
from bethemodel.wire.responses.summary import seal
from bethemodel.wire.responses.writing import counts

NAME = reading.NAME


def parse(body: Json, memory: reading.Memory | None = None) -> Request:
    request = reading.parse(body, memory)
    if request.stream:
        raise invalid("stream", "is not supported when compacting.")
    return replace(request, purpose="compaction", tool_choice=ToolChoice("none"), output_schema=None)


def response(turn: InternalTurn, reply: Reply, usage: Usage) -> Json:
    summary = {"type": "compaction", "id": f"cmp_{turn.id}", "encrypted_content": seal(reply.text)}
    return {
        "id": f"resp_{turn.id}",
        "object": "response.compaction",
        "created_at": int(turn.arrived),
        "output": [*_user_messages(turn), summary],
        "usage": counts(usage),
    }


def _user_messages(turn: InternalTurn) -> list[Json]:
    """The user's words and pictures outlive a compaction. All else is left to the summary."""
    contents: list[list[Json]] = []
    for item in turn.request.items:
        if not item.continues:
            contents.append([])
        if (item.role, item.kind) == ("user", "text"):
            contents[-1] += map(_image, item.images) if item.images else [{"type": "input_text", "text": item.text}]
    return [
        {"type": "message", "id": f"msg_{turn.id}{index}", "role": "user", "status": "completed", "content": content}
        for index, content in enumerate(filter(None, contents))
    ]


def _image(image: Image) -> Json:
    url = image.url or f"data:{image.media_type};base64,{image.data}"
    return {"type": "input_image", "detail": "auto", "image_url" if ":" in url else "file_id": url}
