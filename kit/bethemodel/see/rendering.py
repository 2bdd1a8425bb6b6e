"""Making a view from its template, its style sheet and its plain text."""

from collections.abc import Iterable
from typing import Any

from bethemodel.render.view import View
from bethemodel.see.resources import STATIC, TEMPLATES


def render_view(name: str, text_lines: Iterable[str], **context: Any) -> View:
    """Render the template NAME.html with `context`. The plain text is `text_lines`, without the empty ones.

    Each view has a style sheet of its own, so a cell's output carries only what it uses.
    """
    html = TEMPLATES.render(f"{name}.html", **context)
    return View(
        html=f'<div class="btm-see">{html}</div>',
        text="\n".join(line for line in text_lines if line),
        styles=(STATIC / "see.css", STATIC / f"see-{name}.css"),
    )
