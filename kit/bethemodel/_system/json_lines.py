"""Splitting a file of JSON Lines into its records, also after an editor or `jq` has spread each over many lines."""

from collections.abc import Iterable, Iterator


def split_records(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the text of each record, after the number of its first line. Blank lines are left out.

    A formatter puts a record's own braces on lines of their own, and indents all that is between them.
    """
    first_number = 0
    gathered: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.lstrip("\ufeff").rstrip(" \t")  # files that were joined have a byte order mark each
        if not text:
            continue
        if gathered:
            if text.startswith((" ", "\t")):
                gathered.append(text)
                continue
            is_closed = text == "}"
            yield first_number, "\n".join([*gathered, text] if is_closed else gathered)
            gathered = []
            if is_closed:
                continue
        if text == "{":
            first_number = number
            gathered = [text]
        else:
            yield number, text
    if gathered:
        yield first_number, "\n".join(gathered)
