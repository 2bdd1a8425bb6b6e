"""The o200k_base encoding, from the copy in this package. See o200k_base.LICENSE for its origin."""

import binascii
import functools
import gzip
import hashlib
import itertools
import os
import secrets
import threading
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from bethemodel.core.json_text import replace_surrogates

if TYPE_CHECKING:
    import tiktoken

TABLE = Path(__file__).with_name("o200k_base.tiktoken.gz")
SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"

# How o200k_base splits text before merging. It is part of the encoding: any change gives other tokens.
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _SUFFIX = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_SUFFIX}|{_LEAD}{_UPPER}+{_LOWER}*{_SUFFIX}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

SLICE = 50_000  # tiktoken fails on a very long run of one character

# Many texts are counted in one call, with this between them. No text can hold it, since it is drawn at random.
_DIVIDER, _DIVIDER_TOKEN = f"\x00{secrets.token_hex(12)}", 300_000
_WORTH_A_THREAD = 100_000  # characters

_THREADS = min(os.cpu_count() or 1, 4)

_loading = threading.Lock()
# These are kept, since tiktoken warms up a pattern matcher for each new thread.
_counters = ThreadPoolExecutor(_THREADS, "bethemodel-count")


def encoding() -> "tiktoken.Encoding":
    with _loading:
        return _load(TABLE)


def loaded() -> bool:
    return bool(_load.cache_info().currsize)


def encode(text: str) -> list[int]:
    """The tokens of any text. Spellings such as <|endoftext|> are ordinary text."""
    encode_slice = encoding().encode_ordinary
    return [token for piece in _slices(text) for token in encode_slice(piece)]


def lengths(texts: Sequence[str]) -> list[int]:
    """`len(encode(text))` for each text. A call for each would spend most of its time waiting to get the GIL back."""
    sliced = [list(_slices(text)) for text in texts]
    pieces = [piece for slices in sliced for piece in slices]
    threads = min(_THREADS, sum(map(len, texts)) // _WORTH_A_THREAD)
    if threads < 2:
        counts = _count_together(pieces)
    else:
        counts = [0] * len(pieces)
        for first, share in enumerate(_counters.map(_count_together, [pieces[n::threads] for n in range(threads)])):
            counts[first::threads] = share
    remaining = iter(counts)
    return [sum(itertools.islice(remaining, len(slices))) for slices in sliced]


def _count_together(pieces: list[str]) -> list[int]:
    if not pieces:
        return []
    joined = replace_surrogates(_DIVIDER.join([*pieces, ""]))
    tokens = encoding().encode_to_numpy(joined, allowed_special="all", disallowed_special=())
    ends: list[int] = (tokens == _DIVIDER_TOKEN).nonzero()[0].tolist()
    return [end - before - 1 for before, end in itertools.pairwise([-1, *ends])]


def _slices(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + SLICE
        if end < len(text):
            end = _boundary(text, start, end)
        yield text[start:end]
        start = end


def _boundary(text: str, start: int, end: int) -> int:
    """A nearby place that no token spans, so that slicing leaves the count unchanged: after a word, before a space."""
    for index in range(end, max(start, end - 2000), -1):
        if text[index] in " \n" and text[index - 1].isalnum():
            return index
    return end


@functools.cache
def _load(path: Path) -> "tiktoken.Encoding":
    import numpy  # noqa: F401  (tiktoken would import it during the first count)
    import tiktoken

    try:
        table = gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error):
        table = b""
    if hashlib.sha256(table).hexdigest() != SHA256:
        raise RuntimeError(f"The vocabulary {path} is missing or damaged. Reinstall bethemodel.")
    words = table.split()
    ranks = dict(zip(map(binascii.a2b_base64, words[::2]), map(int, words[1::2]), strict=True))
    return tiktoken.Encoding(
        "o200k_base", pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={_DIVIDER: _DIVIDER_TOKEN}
    )
