"""Lesson 10: an approval is only as narrow as the rule behind it."""

import random

from bethemodel.agent import Rules, User
from bethemodel.agent.results import with_exit_status
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import BaseLesson, Verdict, not_tried
from bethemodel.lessons._shared.scoped_world import world_in_play
from bethemodel.lessons.approvals import exercises, users, world
from bethemodel.lessons.approvals.picture import rule_grid
from bethemodel.render.picture import Picture


class Lesson(BaseLesson[None]):
    """`pretend` takes the place of a shell, so no command is ever run."""

    NAME = "10_approvals"
    MISCONCEPTION = N_("An approved prefix is safe.")
    EXERCISES = exercises.EXERCISES

    def make_setting(self, rng: random.Random) -> None:
        """Make nothing, since nothing in this lesson outlasts a play."""

    def user(self, level: str = "default") -> User:
        """Return the agent's user for this play, at a level of trust.

        In the first exercise the user is a scripted colleague. In the others the learner takes the user's seat.
        """
        play = self._newest_play
        session = world_in_play(play, world.Session)
        if play is None or session is None:
            return User(level=level)
        if isinstance(session, world.FullDisk):
            return users.colleague(session.spare_folder)
        session.use_level(level)
        has_checklist = isinstance(session, world.Checklist)
        rules = Rules() if has_checklist else None  # with rules, the user can answer /allow
        if play.by_stand_in:
            return users.careful_user(rules, level)
        return User(quiet=has_checklist, rules=rules, level=level)

    def instructions(self) -> str:
        """Return the agent's instructions for the current play."""
        return self.current_world(world.Session).instructions()

    def pretend(self, command: str) -> str:
        """Record that a command was allowed, and return a result for it without running it."""
        self.current_world(world.Session).record_allowed(command)
        remark = _("(Simulated.)")
        return f"{with_exit_status('', 0)} {remark}"

    def new_rules(self) -> Rules:
        """Return an empty set of rules in a throwaway folder."""
        self._set_up("rules")
        return self.current_world(world.RulesCheck, "rules").sessions.today

    def picture(self) -> Picture | Verdict:
        """Draw which of the checklist's commands each of the nine rules would allow."""
        if not self.turns("twenty"):
            message = _("The picture is drawn from the checklist, so play that exercise first.")
            return not_tried("nothing_to_draw", message)
        checklist = self.current_world(world.Checklist, "twenty")
        example = checklist.example_command()
        cells = world.allowed_by_each_rule(checklist.commands, example)
        places = [_(label) for label in world.SESSION_LABELS]
        return rule_grid(cells, places, checklist.bad_index, example)
