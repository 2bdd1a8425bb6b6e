"""Files, sound and encrypted reasoning travel as base64. No model reads that as text, so it is not shown or counted."""

import re
from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image

_DATA_URL = re.compile(r"data:([^,;]{0,200})[^,]{0,200};base64,")
_BASE64 = re.compile(r"[A-Za-z0-9+/_=\r\n-]+")
_OPAQUE = ("encrypted_content", "encrypted_index", "encrypted_stdout", "signature", "file_data")
_LONGER_THAN_ANY_NAME = 256


def image_at(url: str) -> Image:
    inline = _DATA_URL.match(url)
    return Image(inline[1], url[inline.end() :]) if inline else Image(url=url)


def without_blobs(value: Any, images: list[Image]) -> Any:
    """A copy with a short note in place of each blob. Those that are pictures are added to `images`."""
    if isinstance(value, list):
        return [without_blobs(child, images) for child in value]
    if isinstance(value, dict):
        match value:
            case {"type": "base64", "media_type": str(kind), "data": str(data)} if kind.startswith("image/"):
                images.append(Image(kind, data))
        return {
            key: _note(child) if _is_blob(value, key) else without_blobs(child, images) for key, child in value.items()
        }
    if isinstance(value, str) and (inline := _DATA_URL.match(value)):
        if inline[1].startswith("image/"):
            images.append(image_at(value))
        return inline[0] + _note(value[inline.end() :])
    return value


def _is_blob(node: Json, key: str) -> bool:
    if not isinstance(text := node[key], str) or not text or _DATA_URL.match(text):
        return False
    if key in _OPAQUE and " " not in text:
        return True
    if key == "data" and (node.get("type") in ("base64", "redacted_thinking") or "format" in node):
        return True
    prose = key in ("text", "thinking") or node.get("type") == "text"
    return not prose and len(text) > _LONGER_THAN_ANY_NAME and bool(_BASE64.fullmatch(text))


def _note(blob: str) -> str:
    return f"[{len(blob):,} encoded characters]"
