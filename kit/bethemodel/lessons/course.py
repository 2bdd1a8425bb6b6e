"""The course as a whole: a map that shows progress, and a check of the set-up."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from bethemodel.api import Desk
from bethemodel.core.stand_in import standing_in
from bethemodel.i18n import _
from bethemodel.lessons import copies, progress
from bethemodel.lessons._base import BaseLesson, Verdict, not_yet, passed
from bethemodel.lessons.catalogue import LESSONS
from bethemodel.lessons.resources import STATIC, TEMPLATES
from bethemodel.render.view import View

SETUP_TIMEOUT_S = 60


@dataclass(frozen=True)
class _MapRow:
    """One lesson on the map of the course."""

    notebook: str
    title: str
    minutes: int
    belief: str
    passed: int
    exercises: int


def overview() -> View:
    """Show every lesson, with how much of it the learner has passed."""
    lines = []
    problem = ""
    try:
        passed_by_lesson = progress.load()
    except progress.ProgressError as error:
        passed_by_lesson = {}
        problem = str(error)
        lines.append(problem)
    rows = [_map_row(lesson, passed_by_lesson.get(lesson.NAME, ())) for lesson in LESSONS]
    for row in rows:
        line = _("{title} ({minutes} min): {passed} of {total} passed")
        lines.append(line.format(title=row.title, minutes=row.minutes, passed=row.passed, total=row.exercises))
    html = TEMPLATES.render("course.html", rows=rows, problem=problem)
    return View(html, "\n".join(lines), (STATIC / "course.css",))


def _map_row(lesson: type[BaseLesson[Any]], passed_exercises: Collection[str]) -> _MapRow:
    """Describe a lesson. Its title is its notebook's first heading, and its minutes are in that notebook's metadata."""
    path = copies.find(lesson.NAME)
    notebook = json.loads(path.read_bytes())
    heading = "".join(notebook["cells"][0]["source"]).splitlines()[0]
    exercises = [name for name, exercise in lesson.EXERCISES.items() if not exercise.retired]
    return _MapRow(
        notebook=path.name,
        title=heading.lstrip("# "),
        minutes=notebook["metadata"]["bethemodel"]["minutes"],
        belief=_(lesson.MISCONCEPTION),
        passed=sum(name in passed_exercises for name in exercises),
        exercises=len(exercises),
    )


def check_setup(desk: Desk) -> Verdict:
    """Send a real request through the SDK to a stand-in, and see that progress can be saved."""
    import openai  # slow to import

    try:
        with standing_in(desk, lambda turn: turn.reply(_("Ready."))):
            desk.client(timeout=SETUP_TIMEOUT_S).chat.completions.create(
                model="human", messages=[{"role": "user", "content": _("Is the set-up working?")}]
            )
    except openai.APIConnectionError:
        message = _("The SDK cannot reach the desk. Run the first cell again, or let Python through your firewall.")
        return not_yet("desk_unreachable", message)
    except openai.APIError as error:
        return not_yet("desk_error", _("The desk answered with an error: {message}").format(message=error.message))
    try:
        progress.record("00_start_here", "setup")
    except progress.ProgressError as error:
        message = _("The lessons will work, but your progress will not be kept. {reason}")
        return not_yet("progress_not_saved", message.format(reason=error))
    message = _("A request went through the SDK to the desk, was counted and came back. Your progress can be saved.")
    return passed("setup_works", message)
