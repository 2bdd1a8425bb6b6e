"""The course as a whole: a check of the set-up, and a map that shows progress."""

import importlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from bethemodel.api import Desk
from bethemodel.core.stand_in import standing_in
from bethemodel.i18n import _
from bethemodel.lessons import copies, progress
from bethemodel.lessons._old_feedback import Verdict, not_yet, passed
from bethemodel.lessons.resources import STATIC, TEMPLATES
from bethemodel.render.view import View


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    minutes: int
    belief: str
    exercises: tuple[str, ...]

    @classmethod
    def of(cls, notebook: Path) -> "Entry":
        """The title and minutes are the notebook's own, and `02_tool_calls` has its exercises in `tool_calls`."""
        opening = "".join(json.loads(notebook.read_bytes())["cells"][0]["source"])
        lesson = importlib.import_module(f"bethemodel.lessons.{notebook.stem[3:]}").Lesson  # noqa: TID251
        minutes = int(re.findall(r"(\d+) minutes", opening)[0])
        return cls(
            notebook.stem, opening.splitlines()[0].lstrip("# "), minutes, _(lesson.BELIEF), tuple(lesson.EXERCISES)
        )


def entries() -> list[Entry]:
    return [Entry.of(source) for source in copies.sources() if re.match(r"(?!00)\d\d_", source.name)]


def overview() -> View:
    """Every lesson, with how much of it the learner has passed."""
    try:
        record, trouble = progress.load(), ""
    except progress.ProgressError as error:
        record, trouble = {}, str(error)
    rows = [(entry, len(set(entry.exercises) & set(record.get(entry.name, ())))) for entry in entries()]
    lines = [f"{entry.title} ({entry.minutes} min): {done} of {len(entry.exercises)} passed" for entry, done in rows]
    text = "\n".join(filter(None, [trouble, *lines]))
    return View(TEMPLATES.render("course.html", rows=rows, trouble=trouble), text, (STATIC / "course.css",))


def check_setup(desk: Desk) -> Verdict:
    """Send a real request through the SDK to a stand-in, and see that progress can be kept."""
    import openai

    try:
        with standing_in(desk, lambda turn: turn.reply("Ready.")):
            question = "Is the set-up working?"
            desk.client(timeout=60).chat.completions.create(
                model="human", messages=[{"role": "user", "content": question}]
            )
    except openai.APIConnectionError:
        return not_yet("The SDK cannot reach the desk. Run the first cell again, or let Python through your firewall.")
    except openai.APIError as error:
        return not_yet(f"The desk answered with an error: {error.message}")
    try:
        progress.record("00_start_here", "setup")
    except progress.ProgressError as error:
        return not_yet(f"The lessons will work, but your progress will not be kept. {error}")
    return passed("A request went through the SDK to the desk, was counted and came back. Your progress can be saved.")
