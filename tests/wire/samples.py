"""The sample requests, and reading a turn as a learner who opens every fold."""

import html
import json
import re
from pathlib import Path

from tests.support import act

FOLDER = Path(__file__).parents[1] / "requests"
CASES = {case["name"]: case for case in map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines())}
CLIENTS = {
    f"{path.stem}-{name}": sample
    for path in sorted((FOLDER / "clients").glob("*.json"))
    for name, sample in json.loads(path.read_text("utf-8")).items()
    if isinstance(sample, dict)
}


def opened(desk, turn, skip=lambda view: False):
    """The HTML of a turn's pane, and of all that can be opened from it."""
    pages, seen = [act(desk, "pane", turn=turn.number)["result"]["html"]], set()
    for page in pages:
        for _, found in re.findall(r"""data-(?:view|more)=(["'])(.*?)\1""", page):
            if found not in seen and not skip(view := json.loads(html.unescape(found))):
                seen.add(found)
                pages.append(act(desk, "fragment", view=view)["result"])
    return "".join(pages)


def on_the_desk(desk, turn):
    """The text of all that, except the raw JSON, which would prove nothing."""
    return html.unescape(re.sub("<[^>]*>", "", opened(desk, turn, lambda view: view.get("source") == "raw")))
