"""Finding blobs: the files, sound and encrypted reasoning that travel in a request as base64.

No model reads that as text, so it is neither shown nor counted.
"""

import re
from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image

_DATA_URL = re.compile(r"data:(?P<media_type>[^,;]{0,200})[^,]{0,200};base64,")
_BASE64 = re.compile(r"[A-Za-z0-9+/_=\r\n-]+")
_BLOB_KEYS = ("encrypted_content", "encrypted_index", "encrypted_stdout", "signature", "file_data")
_MAX_NAME_CHARACTERS = 256  # a shorter string that looks like base64 may be a name or an id


def image_from_url(url: str) -> Image:
    """Return the image that a data URL holds, or that any other URL points to."""
    data_url = _DATA_URL.match(url)
    if data_url:
        return Image(data_url["media_type"], url[data_url.end() :])
    return Image(url=url)


def without_blobs(value: Any, images: list[Image]) -> Any:
    """Return a copy of some JSON with a short note in place of each blob. Pictures are added to `images`."""
    if isinstance(value, list):
        return [without_blobs(child, images) for child in value]
    if isinstance(value, dict):
        return _object_without_blobs(value, images)
    data_url = _DATA_URL.match(value) if isinstance(value, str) else None
    if not data_url:
        return value
    if data_url["media_type"].startswith("image/"):
        images.append(image_from_url(value))
    return data_url.group() + _length_note(value[data_url.end() :])


def _object_without_blobs(node: Json, images: list[Image]) -> Json:
    match node:
        case {"type": "base64", "media_type": str(media_type), "data": str(data)} if media_type.startswith("image/"):
            images.append(Image(media_type, data))
    return {
        key: _length_note(child) if _is_blob(node, key) else without_blobs(child, images) for key, child in node.items()
    }


def _is_blob(node: Json, key: str) -> bool:
    """Return whether a field holds bare base64, judging by its key, its neighbours and its characters."""
    text = node[key]
    if not isinstance(text, str) or not text or _DATA_URL.match(text):
        return False
    if key in _BLOB_KEYS and " " not in text:
        return True
    if key == "data" and (node.get("type") in ("base64", "redacted_thinking") or "format" in node):
        return True
    is_prose = key in ("text", "thinking") or node.get("type") == "text"
    return not is_prose and len(text) > _MAX_NAME_CHARACTERS and bool(_BASE64.fullmatch(text))


def _length_note(blob: str) -> str:
    """Return the text that replaces a blob. It is counted and stored with the request, so it is not translated."""
    return f"[{len(blob):,} encoded characters]"
