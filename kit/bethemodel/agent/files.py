"""Changing a text file without changing how it is stored."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bethemodel.agent.tools import ToolError

MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
MAX_BYTES = 5_000_000
LINE_END = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"


@dataclass(frozen=True)
class TextFile:
    stored: str = ""  # with its own line endings
    encoding: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def load(cls, file: Path, name: str) -> "TextFile":
        if not file.is_file():
            raise ToolError(f"{name} is not a file." if file.exists() else f"There is no file {name}.")
        if file.stat().st_size > MAX_BYTES:
            raise ToolError(f"{name} is over {MAX_BYTES:,} bytes, which is too large for the file tools.")
        data = file.read_bytes()
        mark = next((mark for mark in MARKS if data.startswith(mark)), b"")
        encoding = MARKS.get(mark, "utf-8")
        # A legacy code page is never guessed: the wrong guess reads without an error, and ruins the file when saved.
        refusal = ToolError(f"{name} is binary or in an unknown encoding, so it was left alone. Save it as UTF-8.")
        try:
            stored = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            raise refusal from None
        if "\0" in stored:
            raise refusal
        return cls(stored, encoding, mark)

    @property
    def text(self) -> str:
        return re.sub(LINE_END, "\n", self.stored)

    @property
    def lines(self) -> list[str]:
        """As an editor counts them. `splitlines` would also break at a form feed."""
        return self.text.removesuffix("\n").split("\n") if self.stored else []

    def in_style(self, text: str) -> str:
        """`text`, with the line ending that this file uses most. A file with none takes it as it is."""
        endings = Counter(re.findall(LINE_END, self.stored))
        return re.sub(LINE_END, endings.most_common(1)[0][0], text) if endings else text

    def save(self, file: Path, stored: str) -> None:
        data = self.mark + stored.encode(self.encoding)  # first, so that a failure leaves the file as it was
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
