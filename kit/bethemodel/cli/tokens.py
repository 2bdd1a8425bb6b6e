"""`bethemodel tokens`: how large a text, a saved request or a recording is."""

import json
import re
from typing import BinaryIO

import click

from bethemodel._system import text_files
from bethemodel.cli import saved
from bethemodel.cli.recordings import explained
from bethemodel.core.json_text import Json
from bethemodel.core.request import PARTS, Request
from bethemodel.tokens.count import count_request, count_text

VERSION = 1  # of the --json output
_RECORDING = re.compile(r'\s*\{[^\n]{0,200}"format"\s*:\s*"bethemodel-recording"')


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--wire", type=click.Choice(list(saved.PARSERS)), help="Read a request in this format, and do not guess.")
@click.option("--text", "as_text", is_flag=True, help="Count the file as plain text, whatever it holds.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for another program.")
def tokens(file: BinaryIO, wire: str | None, as_text: bool, as_json: bool) -> None:
    """Count the tokens in a text, or estimate a saved request or a recording by part. FILE may be - for stdin."""
    if wire and as_text:
        raise click.UsageError("--wire reads a request and --text reads plain text. Choose one.")
    name = str(getattr(file, "name", "<stdin>"))
    with explained():
        result = _measure(file.read(), name, wire, as_text)
    for note in result["notes"]:
        click.echo(f"Note: {note}", err=True)
    click.echo(json.dumps({"version": VERSION, "vocabulary": "o200k_base", **result}) if as_json else _table(result))


def _measure(data: bytes, name: str, wire: str | None, as_text: bool) -> Json:
    try:
        text = text_files.decode_text(data, name)
    except text_files.NotTextError as error:
        if as_text or not _RECORDING.match(text := error.readable):
            raise
    if not as_text and _RECORDING.match(text):
        return _recording(data, name)
    if not as_text and (request := saved.request_in(text, name, wire)):
        stored = [key for key in ("previous_response_id", "conversation") if request.body.get(key)]
        notes = [f"The history that '{key}' names is kept by a server, so it is not counted." for key in stored]
        return {"kind": "request", **_parts(request), "notes": notes}
    doubt = f"{name} is not JSON, so it was counted as plain text. To count the request in it, save that by itself."
    notes = [doubt] if not as_text and saved.mentions_request(text) else []
    return {"kind": "text", "total": count_text(text), "characters": len(text), "notes": notes}


def _recording(data: bytes, name: str) -> Json:
    from bethemodel.recording import lines

    turns, damage = lines.read(data, name)
    rows = [{"number": turn.number, **_parts(turn.request)} for turn in turns]
    return {
        "kind": "recording",
        "total": sum(row["total"] for row in rows),
        "parts": {part: sum(row["parts"][part] for row in rows) for part in PARTS},
        "turns": rows,
        "notes": [damage] if damage else [],
    }


def _parts(request: Request) -> Json:
    counted = count_request(request)
    return {"wire": request.wire, "total": counted.total, "parts": counted.by_part()}


def _table(result: Json) -> str:
    if result["kind"] == "text":
        return f"Plain text. Tokens: {result['total']:,}. Characters: {result['characters']:,}."
    if result["kind"] == "request":
        rows = [*((title, result["parts"][part]) for part, title in PARTS.items()), ("Total", result["total"])]
        lines = [f"{title:<18}{count:>10,}{count / result['total']:>6.0%}" for title, count in rows]
        return "\n".join([f"A request on the {result['wire']} wire, in estimated tokens:", *lines])
    lines = ["Turn  " + "".join(f"{title:>18}" for title in PARTS.values()) + f"{'Total':>12}"]
    turns: list[Json] = [*result["turns"], {**result, "number": "All"}]
    for row in turns:
        counts = "".join(f"{count:>18,}" for count in row["parts"].values())
        lines.append(f"{row['number']:<6}{counts}{row['total']:>12,}")
    return "\n".join(lines)
