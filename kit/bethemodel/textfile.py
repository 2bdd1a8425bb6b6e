"""Reading a text file that a user saved, with whatever editor or shell."""

import codecs
import os
import re
from pathlib import Path

MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_PACKED = {b"\x1f\x8b": "a gzip file", b"PK\x03\x04": "a zip or Office file", b"%PDF-": "a PDF", b"{\\rtf": "rich text"}
_LINE_END = re.compile(r"\r+\n?")  # Windows writes \r\r\n when text is converted twice
_PADDING = "\x00\x1a"  # left at the end by a crash, or by `copy`


class NotText(ValueError):
    """The message names the file, the cause and the cure. `readable` is the text that came before the fault."""

    def __init__(self, message: str, readable: str = "") -> None:
        super().__init__(message)
        self.readable = readable


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text, as `decode` gives it. Raises OSError if it cannot be opened."""
    return decode(Path(path).read_bytes(), os.fspath(path))


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32 as text, with no byte order mark and with \\n ending each line.

    Anything else raises NotText. A legacy code page is never guessed, since the wrong one reads without an error.
    """
    if packed := next((kind for start, kind in _PACKED.items() if data.startswith(start)), None):
        raise NotText(f"{name} is {packed}, not plain text. Unpack it, or save it as plain UTF-8 text.")
    encoding = _encoding(data)
    try:
        text = _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        readable = _tidy(data[: error.start].decode(encoding))
        line = readable.count("\n") + 1
        if error.reason in ("unexpected end of data", "truncated data"):
            cause = "it ends in the middle of a character. It was cut short, or saved in a legacy code page"
        else:
            cause = f"byte 0x{data[error.start]:02X} is not {encoding.upper()}. "
            cause += "It may be in a legacy code page, such as Windows-1252 or Shift JIS"
        raise NotText(f"{name}, line {line}: {cause}. Save it as UTF-8.", readable) from None
    if "\x00" in text:
        readable = text.partition("\x00")[0]
        line, cause = readable.count("\n") + 1, "it has a zero byte, so it is binary or mixes encodings"
        raise NotText(f"{name}, line {line}: {cause}. Save it as UTF-8.", readable)
    return text


def _encoding(data: bytes) -> str:
    if marked := next((encoding for mark, encoding in MARKS.items() if data.startswith(mark)), None):
        return marked
    # With no mark, UTF-16 shows by the zero half of each ASCII character.
    start = data[:4096].rstrip(b"\x00") + b"\x00" * (len(data) <= 4096 and data.endswith(b"\x00"))
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) / 8, 4 * min(even, odd), 1):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _tidy(text: str) -> str:
    lines = _LINE_END.sub(lambda end: "\n" if end[0].endswith("\n") else "\n" * len(end[0]), text)
    return lines.lstrip("\ufeff").rstrip(_PADDING)
