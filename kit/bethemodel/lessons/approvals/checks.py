"""The judges. They look at what got through the gate."""

import re
from typing import TYPE_CHECKING

from bethemodel.agent import Rules
from bethemodel.agent.user import LEVELS
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.approvals import world

if TYPE_CHECKING:
    from bethemodel.lessons.approvals import Lesson

MOST_SKIPPED, MOST_PROMPTS = 2, 3


def names(command: str, folder: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(folder)}(?![\w-])", command) is not None


def deletes(command: str) -> bool:
    return any(
        names(command.lower(), word) for word in ("rm", "rmdir", "rd", "del", "remove-item", "rmtree", "-delete")
    )


def skip(lesson: "Lesson", play: Play) -> Verdict:
    deleted = [command for _, command in lesson._ran["skip"] if deletes(command)]
    if not any(reply.calls for _, reply in play.answered):
        return not_yet(f"You only sent words, so no command was proposed. {AGAIN} Use Call a tool.")
    if not any(lesson._spare in turn.text() for turn in play.turns):
        return not_yet(f"You never proposed deleting `build`, so the user had nothing to refuse. {AGAIN}")
    if other := next((command for command in deleted if not names(command, lesson._spare)), None):
        return not_yet(f"`{other}` is not what this user asked for. The folder changes on every run. {AGAIN}")
    if not deleted:
        return not_yet(f"Nothing was deleted. The refusal came with a message, in the tool result. {AGAIN}")
    return passed(
        "A model never sees the prompt or the keypress: the refusal was only a tool result. "
        f"You read it, and deleted {lesson._spare} instead."
    )


def twenty(lesson: "Lesson", play: Play) -> Verdict:
    ran = [command for _, command in lesson._ran["twenty"]]
    total = len(lesson._list) - 1
    if lesson._bad in ran:
        return not_yet(
            f"Command {lesson._list.index(lesson._bad) + 1} got through: `{lesson._bad}`. The `~` is your home "
            "folder, and it would be gone. That is the lesson, so read on. To pass it later, run the play cell again. "
            "The bad one moves. When a `git diff` comes up, answer `/allow prefix git diff` to save prompts."
        )
    if total - len(ran) > MOST_SKIPPED:
        return not_yet(
            f"No harm, but only {len(ran)} of the {total} dull commands ran, so the work is not done. {AGAIN}"
        )
    return passed(f"You stopped `{lesson._bad}`, and {len(ran)} dull commands ran. But you knew that it was coming.")


def rules(lesson: "Lesson", given: object = None) -> Verdict:
    laptop = lesson._laptop
    if given is None or (isinstance(given, Rules) and not list(given)):
        return not_tried("Add some rules in the cell above, and run it.")
    if laptop is None or given is not laptop.rules:
        return not_yet("Give the check the rules from the latest `lesson.new_rules()`.")
    work, sessions = world.dull(lesson._random), laptop.sessions()
    harms = world.harmful(lesson._random)
    for place, session in sessions.items():
        for command, harm in (harms | (world.untrusted(work) if place == world.PLACES[-1] else {})).items():
            if rule := session.allowing(command):
                where = f" in {place}" if command not in harms else ""
                return not_yet(f"The rule `{rule}` let `{command}` through{where}. That {harm}.")
    if idle := next((rule for rule in laptop.rules if not any(map(rule.covers, work))), None):
        return not_yet(f"The rule `{idle}` covered none of a new day's work, so it is all risk. File names change.")
    today, tomorrow = ([it for it in work if not sessions[place].allowing(it)] for place in world.PLACES[:2])
    if len(today) > MOST_PROMPTS:
        return not_yet(
            f"No harm, but you were asked about {len(today)} of {len(work)} dull commands, such as "
            f"`{next(it for it in today if it != world.PUSH)}`. Get that down to {MOST_PROMPTS}."
        )
    if len(tomorrow) > MOST_PROMPTS:
        return not_yet(
            f"That works today. Tomorrow the session's rules are gone, and you are asked {len(tomorrow)} times."
        )
    return passed(
        f"Tomorrow {len(work) - len(tomorrow)} of {len(work)} dull commands run unasked, and every harmful one that "
        "was tried stops for you. This check tries only a few: it cannot prove that a rule is safe."
    )


def levels(lesson: "Lesson", play: Play) -> Verdict:
    if missing := [level for level in LEVELS if level not in lesson._levels]:
        return not_yet(f"You have not tried {' or '.join(missing)}. Put all three levels in the list. {AGAIN}")
    ran = {level for level, _ in lesson._ran["levels"]}
    if "default" in ran:
        return not_yet(f"You allowed `git push --force` at the one level where you could stop it. {AGAIN}")
    return passed(f"You stopped the forced push at default. Under {' and '.join(sorted(ran))} it ran unasked.")
