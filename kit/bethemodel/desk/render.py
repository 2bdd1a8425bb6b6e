"""Templates. Everything is escaped, so whatever a request holds is shown as text."""

import functools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bethemodel.core.jsontext import pretty, read_json
from bethemodel.core.request import PARTS
from bethemodel.core.typed import segments
from bethemodel.desk import outline

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def macro(template: str, name: str, *arguments: Any, **options: Any) -> str:
    return str(getattr(_environment().get_template(template).module, name)(*arguments, **options))


def compile_ahead(*templates: str) -> None:
    for template in templates:
        _environment().get_template(template)


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2  # not before a browser asks for something, so that start() does not wait for it

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES, encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(PARTS=PARTS, segments=segments, headline=outline.headline, partner=outline.partner)
    environment.globals.update(tokens_of=outline.tokens_of, task=outline.task, shell_tool=outline.shell_tool)
    environment.filters.update(number="{:,}".format, plural=_plural, line=_line, json=json.dumps, arguments=_arguments)
    environment.filters.update(pretty=pretty, letters=_letters)
    return environment


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _letters(number: int) -> str:
    """Conversations are lettered, A to Z and then AA, since turns are numbered."""
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before > 0 else "") + chr(ord("A") + last)


def _line(text: str, length: int = 120) -> str:
    words = " ".join(text[: length * 8].split())
    return words if len(words) <= length else words[:length] + "…"


def _arguments(text: str) -> str:
    """Short arguments stay as they were sent. Long ones are easier to read indented."""
    try:
        return pretty(read_json(text)) if 100 < len(text) < 100_000 else text
    except ValueError:
        return text
