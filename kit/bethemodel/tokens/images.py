"""Counting the tokens of a picture. It is counted by its width and height, never as base64 text."""

import base64
import io
import math

from bethemodel.core.request import Image

_BASE_TOKENS = 85
_TOKENS_PER_TILE = 170
_TILE_PIXELS = 512
_MAX_LONG_SIDE_PIXELS = 2048
_MAX_SHORT_SIDE_PIXELS = 768
_ASSUMED_SIZE_PIXELS = (1024, 1024)  # for a link, or for bytes that cannot be read


def count_image(image: Image) -> int:
    """Return a picture's tokens by OpenAI's rule: scale it down to fit, and count the square tiles that cover it."""
    width, height = _size_in_pixels(image)
    scale = min(1, _MAX_LONG_SIDE_PIXELS / max(width, height), _MAX_SHORT_SIDE_PIXELS / min(width, height))
    tiles = _tiles_along(width * scale) * _tiles_along(height * scale)
    return _BASE_TOKENS + _TOKENS_PER_TILE * tiles


def _tiles_along(pixels: float) -> int:
    return math.ceil(max(1, round(pixels)) / _TILE_PIXELS)


def _size_in_pixels(image: Image) -> tuple[int, int]:
    """Read a picture's width and height from its header."""
    import imagesize  # most requests have no picture

    try:
        width, height = imagesize.get(io.BytesIO(base64.b64decode(image.data)), exif_rotation=False)
    except ValueError:  # it is not base64
        return _ASSUMED_SIZE_PIXELS
    return (width, height) if width > 0 and height > 0 else _ASSUMED_SIZE_PIXELS
