"""Reading a text file, and saving it again with the same encoding, byte order mark and line endings."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bethemodel._system.files import write_atomically
from bethemodel.agent.tools import ToolError
from bethemodel.i18n import _

MAX_FILE_BYTES = 5_000_000
BYTE_ORDER_MARK = "\ufeff"
LINE_ENDING = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"  # a pattern for any of the three, which never matches half of \r\n

# Known by their byte order marks. UTF-32's little-endian mark begins with UTF-16's, so it comes first.
# A legacy code page is never guessed: a wrong guess reads without an error, and ruins the file when it is saved.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class TextFile:
    """A file's text, and how it is stored. The defaults describe a new file."""

    raw_text: str = ""  # with the file's own line endings
    encoding: str = "utf-8"
    byte_order_mark: str = ""

    @classmethod
    def load(cls, file: Path, name: str) -> "TextFile":
        """Read a file, or raise ToolError. An error calls it `name`, so the model never sees the whole path."""
        if not file.exists():
            raise ToolError(_("There is no file {path}.").format(path=name))
        if not file.is_file():
            raise ToolError(_("{path} is not a file.").format(path=name))
        if file.stat().st_size > MAX_FILE_BYTES:
            message = _("{path} is over {limit:,} bytes, which is too large for the file tools.")
            raise ToolError(message.format(path=name, limit=MAX_FILE_BYTES))
        data = file.read_bytes()
        encoding = next((wide for wide in _WIDE_ENCODINGS if data.startswith(BYTE_ORDER_MARK.encode(wide))), "utf-8")
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            raise _not_text_error(name) from None
        if "\0" in text:
            raise _not_text_error(name)
        mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
        return cls(text.removeprefix(mark), encoding, mark)

    @property
    def text(self) -> str:
        """The text, with \\n at the end of each line."""
        return re.sub(LINE_ENDING, "\n", self.raw_text)

    @property
    def lines(self) -> list[str]:
        """The lines, as an editor counts them. `str.splitlines` would also break at a form feed."""
        if not self.raw_text:
            return []
        return self.text.removesuffix("\n").split("\n")

    def find_all(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end in `raw_text` of each occurrence of `text`, whichever line endings either has."""
        lines = re.split(LINE_ENDING, text)
        pattern = LINE_ENDING.join(re.escape(line) for line in lines)
        matches = re.finditer(f"(?=({pattern}))", self.raw_text)  # a lookahead finds those that overlap, too
        return [match.span(1) for match in matches]

    def convert_line_endings(self, text: str) -> str:
        """Give `text` the line ending that this file uses most. If the file has none, `text` stays as it is."""
        endings = Counter(re.findall(LINE_ENDING, self.raw_text))
        if not endings:
            return text
        [(commonest, _count)] = endings.most_common(1)
        return re.sub(LINE_ENDING, commonest, text)

    def save(self, file: Path, raw_text: str) -> None:
        """Write new text with this file's encoding and byte order mark. If that fails, the file is as it was."""
        data = (self.byte_order_mark + raw_text).encode(self.encoding)  # first, so that a failure changes nothing
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data, durable=file.exists(), private=False)  # a new file has no old text to lose


def _not_text_error(name: str) -> ToolError:
    message = _("{path} is binary or in an unknown encoding, so it was left alone. Save it as UTF-8.")
    return ToolError(message.format(path=name))
