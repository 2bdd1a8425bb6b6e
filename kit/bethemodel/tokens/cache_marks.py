"""Reading what a request's body asks of the prompt cache. A body may come from a recording, so no shape is assumed."""

from collections.abc import Iterator
from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.request import Request


def marked_paths(request: Request, ttl: str | None = None) -> set[str]:
    """Return the place of each tool, block or tool result at which the client asks for a prefix to be cached.

    On Messages, `ttl` chooses only the marks that ask for that lifetime.
    """
    paths = _anthropic_marks(request.body, ttl) if request.wire == "messages" else _openai_marks(request.body)
    return set(paths)


def marks_last_block(request: Request, ttl: str | None = None) -> bool:
    """Return whether a Messages request has a mark at its top, which stands for one on its last block."""
    return request.wire == "messages" and _has_cache_control(request.body, ttl)


def is_explicit_only(request: Request) -> bool:
    """Return whether a Chat or Responses request turns off the breakpoint that OpenAI would place for it."""
    options = request.body.get("prompt_cache_options")
    return isinstance(options, dict) and options.get("mode") == "explicit"


def _has_cache_control(node: Json, ttl: str | None) -> bool:
    mark = node.get("cache_control")
    if ttl is None:
        return bool(mark)
    return isinstance(mark, dict) and mark.get("ttl") == ttl


def _anthropic_marks(body: Json, ttl: str | None) -> Iterator[str]:
    blocks = [*_children(body, "tools"), *_children(body, "system")]
    for message_path, message in _children(body, "messages"):
        blocks += _children(message, "content", message_path)
    for json_path, block in blocks:
        parts = [part for _path, part in _children(block, "content")]  # a result's mark may be on a part inside it
        if any(_has_cache_control(node, ttl) for node in (block, *parts)):
            yield json_path


def _openai_marks(body: Json) -> Iterator[str]:
    for message_path, message in (*_children(body, "messages"), *_children(body, "input")):
        for key in ("content", "output"):
            for part_path, part in _children(message, key, message_path):
                if part.get("prompt_cache_breakpoint"):
                    yield part_path
                    yield message_path  # the parts of a tool's result are one item, which has the message's place


def _children(node: Json, key: str, json_path: str = "") -> Iterator[tuple[str, Json]]:
    """Yield each object in an array field, after its place."""
    children: Any = node.get(key)
    if isinstance(children, list):
        array_path = f"{json_path}.{key}" if json_path else key
        yield from ((f"{array_path}[{i}]", child) for i, child in enumerate(children) if isinstance(child, dict))
