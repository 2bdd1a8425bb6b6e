"""Lesson 15's worlds: pages that a team edits, posts that workers publish, and a site that was left half done."""

import random
from dataclasses import dataclass

from bethemodel.lessons._base import World
from bethemodel.lessons._shared.scoped_world import ScopedWorld
from bethemodel.lessons.locks.scheduler import Run
from bethemodel.lessons.locks.site import Site
from bethemodel.lessons.locks.team import EDIT_KINDS, PAGE_COUNT, PAGE_NAMES, Attempt, Team
from bethemodel.lessons.locks.worker import StepKind

POST_COUNT = 4
# A publisher that is killed at "upload" has not yet put its post on the site. One that is killed at "confirm" has.
_FATAL_STEPS: tuple[StepKind, ...] = ("upload", "confirm")


@dataclass
class Editing(ScopedWorld):
    """Three pages that need editing, and the team that the play cell asked for."""

    pages: list[str]
    steps_per_edit: dict[str, int]
    team: Team | None = None

    @property
    def attempts(self) -> list[Attempt]:
        """The team's runs, oldest first."""
        return self.team.attempts if self.team else []

    def start_team(self, *, uses_locks: bool) -> Team:
        """Make the team whose work will be judged."""
        self.team = Team(self.pages, self.steps_per_edit, uses_locks)
        return self.team


@dataclass
class Publishing(World):
    """A test of the learner's publisher. Each check has a new site with new posts, and the picture shows the latest."""

    rng: random.Random
    latest_run: Run | None = None

    def draw_site(self) -> Site:
        """Draw the posts for one check, so that a publisher cannot be fitted to their names."""
        return Site(draw_posts(self.rng))


@dataclass
class Recovery(ScopedWorld):
    """Posts whose two publishers are killed, and the site that those left."""

    posts: list[str]
    fatal_steps: list[StepKind]
    site: Site | None = None

    def crash_publishers(self) -> Site:
        """Make the site whose state will be judged. One publisher dies just before its post is live, and one after."""
        self.site = Site(self.posts)
        self.site.crash_two_publishers(self.fatal_steps)
        return self.site


def new_editing(rng: random.Random, setting: None) -> Editing:
    """Draw the pages, and how many steps each kind of edit takes."""
    pages = rng.sample(PAGE_NAMES, PAGE_COUNT)
    return Editing(pages, steps_per_edit={kind: rng.randint(2, 4) for kind in EDIT_KINDS})


def new_publishing(rng: random.Random, setting: None) -> Publishing:
    """Make the check. Its posts are drawn when it is run."""
    return Publishing(rng)


def new_recovery(rng: random.Random, setting: None) -> Recovery:
    """Draw the posts, and which of the two interrupted ones goes live."""
    return Recovery(draw_posts(rng), fatal_steps=rng.sample(_FATAL_STEPS, len(_FATAL_STEPS)))


def draw_posts(rng: random.Random) -> list[str]:
    """Draw the names of the posts, such as p417."""
    return [f"p{number}" for number in rng.sample(range(100, 1000), POST_COUNT)]
