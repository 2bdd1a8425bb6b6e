"""Each check reads the pages or the site, whatever the workers said."""

import ast
from typing import TYPE_CHECKING

from bethemodel.core.turn import Turn
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.locks.world import Site

if TYPE_CHECKING:
    from bethemodel.lessons.locks import Lesson

_AGAIN = "Run the play cell again. The names change on every run."


def _calls(turn: Turn) -> list[str]:
    """The tools whose results are in this request, in order."""
    return [item.name for item in turn.request.items if item.kind == "call"]


def by_role(lesson: "Lesson", play: Play) -> Verdict:
    team = lesson._teams.get("by_role")
    if not team or not team._attempts:
        return not_yet(f"No worker ran. Call `run_team`, with a brief for each. {_AGAIN}")
    last = team._attempts[-1]
    if not last.by_role:
        return not_yet(f"The user asked for three specialists. Give each worker one kind of edit only. {_AGAIN}")
    if team._reported is None:
        return not_yet(f"The team ran, but the user got no count. End by calling `report`. {_AGAIN}")
    if team._reported != last.kept:
        return not_yet(
            f"You reported {team._reported} edits, and the pages hold {last.kept}. Every worker did save its edits. "
            "The picture below shows where they went. Then run the play cell again, and look before you report."
        )
    calls = _calls(play.answered[-1][0])
    if "read_pages" not in calls or "run_team" not in calls[: len(calls) - calls[::-1].index("read_pages")]:
        return not_yet(f"That number was not in the request, so it was a guess. Read the pages first. {_AGAIN}")
    return passed(
        f"The team took {last.run.steps} steps, where one worker would need {team._alone}. "
        f"But it saved 9 edits, and the pages hold {last.kept}. You reported what was there."
    )


def by_resource(lesson: "Lesson", play: Play) -> Verdict:
    team = lesson._teams.get("by_resource")
    if not team or not team._attempts:
        return not_yet(f"No worker ran. Call `run_team`, with a brief for each. {_AGAIN}")
    last = team._attempts[-1]
    if last.kept < 9:
        return not_yet(f"Your last plan left {last.kept} of the 9 edits in the pages. Cover every one. {_AGAIN}")
    if last.run.steps > team._deadline:
        cause = f"Workers spent {last.run.waits} steps waiting for a page." if last.run.waits else "Share the work out."
        return not_yet(f"Your last plan took {last.run.steps} steps, and {team._deadline} are allowed. {cause}")
    return passed(
        f"All 9 edits in {last.run.steps} steps, with {last.run.waits} waits. One worker would need {team._alone}. "
        "Split work by resource, the thing that gets changed: a page with one owner makes nobody wait."
    )


def unusable(code: object) -> Verdict | None:
    if not isinstance(code, str) or not code.strip():
        return not_tried("Run the cell that sets `worker`, and pass that text in.")
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError) as error:
        return not_yet(f"The worker is not valid Python: {error}")
    if not any(isinstance(node, ast.FunctionDef) and node.name == "publish" for node in tree.body):
        return not_yet("The worker must define `publish(site, post)`.")
    return None


def miscounts(site: Site) -> str:
    live = site._live()
    wrong = [post for post in site._posts if live[post] != 1]
    return ", ".join(f"{post} went out {live[post]} times" if live[post] else f"{post} is missing" for post in wrong)


def crash(lesson: "Lesson", code: object = "") -> Verdict:
    if problem := unusable(code):
        return problem
    site = Site(lesson._random)
    run = lesson._crash = site._race(str(code), 3, crash=True)
    if run.error:
        return not_yet(f"A worker failed. {run.error}")
    if run.stuck and run.killed:
        return not_yet(
            f"Worker {run.killed[0] + 1} was killed, and the others waited for it until the lesson stopped them. "
            "A file outlives the process that made it. Use a lock that the system frees."
        )
    if run.stuck:
        return not_yet("The workers never finished. Does each let go of what it takes, and take it only once?")
    if wrong := miscounts(site):
        if max(site._live().values(), default=0) < 2:
            return not_yet(f"{wrong}. Every post must be uploaded by someone.")
        if not run.waits:
            return not_yet(f"{wrong}. No worker ever waited for another. They must all take the same lock.")
        return not_yet(
            f"{wrong}. Waiting was not enough. Ask the site whether it has the post after taking the lock, "
            "and upload before letting go. Use one lock for the whole site."
        )
    uploads = [step for lane in run.lanes for step, (kind, _) in enumerate(lane) if kind == "upload"]
    if not run.killed or len(uploads) != len(set(uploads)):
        return not_yet("Publish every post with `site.upload`, and only one at a time.")
    return passed(
        f"Worker {run.killed[0] + 1} was killed in the middle of publishing. The others carried on, "
        f"and each of the {len(site._posts)} posts went out exactly once. "
        "A lock does not say what its last holder got done, so you take it first, and then look."
    )


def resume(lesson: "Lesson", play: Play) -> Verdict:
    if not (site := lesson._site):
        return not_yet("There was no site. Keep `lesson.after_the_crash()` in the play cell, and run it again.")
    if wrong := miscounts(site):
        return not_yet(f'{wrong}. A note that says "started" cannot tell you how far it got. The site can. {_AGAIN}')
    for turn, reply in play.answered:
        published = " ".join(call.arguments.lower() for call in reply.calls if call.name == "publish")
        if "live_posts" not in _calls(turn) and any(post in published for post in site._posts[1:3]):
            return not_yet(f"That was luck: nothing in the request said which started post was live. {_AGAIN}")
    return passed("Every post went out exactly once, across two crashes and a model that remembered nothing.")
