"""What a picture costs. It is priced by its dimensions, never as base64 text."""

import base64
import io
import math
import warnings

from bethemodel.core.request import Image

_BASE, _PER_TILE, _TILE = 85, 170, 512
_ASSUMED = (1024, 1024)  # for a link, or bytes that cannot be read


def count_image(image: Image) -> int:
    """OpenAI's tile rule: fit within 2,048 pixels, bring the short side down to 768, and count 512-pixel tiles."""
    width, height = _size(image)
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    tiles = math.ceil(max(1, round(width * scale)) / _TILE) * math.ceil(max(1, round(height * scale)) / _TILE)
    return _BASE + _PER_TILE * tiles


def _size(image: Image) -> tuple[int, int]:
    from PIL import Image as Pillow

    try:
        with warnings.catch_warnings(action="ignore"):  # only the header is read, so a huge picture is no danger
            data = io.BytesIO(base64.b64decode(image.data))
            width, height = Pillow.open(data, formats=["PNG", "JPEG", "GIF", "WEBP"]).size
    except (OSError, ValueError, Pillow.DecompressionBombError):
        return _ASSUMED
    return (width, height) if width and height else _ASSUMED
