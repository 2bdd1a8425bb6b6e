"""A website whose posts must each be published exactly once, and the processes that publish them."""

from collections.abc import Callable, Sequence
from typing import Annotated

from bethemodel.agent import ToolError, Workspace
from bethemodel.i18n import N_, _, join_list, pgettext, translated_docstring
from bethemodel.lessons._base import finder_for
from bethemodel.lessons.locks.scheduler import Run, Step, run_workers
from bethemodel.lessons.locks.worker import SITE_FILE, Assignment, StepKind
from bethemodel.supervise import locks

NOTES_FILE = "NOTES.md"

_LOCK_TIMEOUT_S = 5
_JOURNAL_FILE = "journal.txt"
_NOTE_FOR_EVENT = {"started": N_("started {post}"), "finished": N_("finished {post}")}

# A publisher that does everything right, and can still be killed between an upload and its line in the journal.
_CAREFUL_PUBLISHER = f"""
from bethemodel.supervise import locks

def record(event, post):
    with open("{_JOURNAL_FILE}", "a", encoding="utf-8") as journal:
        print(event, post, file=journal)

def publish(site, post):
    with locks.hold("publish"):
        record("started", post)
        site.upload(post)
        record("finished", post)
"""


class Site:
    """`workspace` holds the notes that earlier publishers left, and `tools` reach the site."""

    def __init__(self, posts: list[str]) -> None:
        self.posts = posts
        self.workspace = Workspace()
        self._server_folder = Workspace({SITE_FILE: "", _JOURNAL_FILE: ""})  # the agent's read_file cannot reach it

    @property
    def tools(self) -> list[Callable[..., str]]:
        """The tools of an agent that publishes."""
        return [self.live_posts, self.publish]

    @property
    def interrupted_posts(self) -> list[str]:
        """The two posts at which `crash_two_publishers` kills a publisher."""
        return self.posts[1:3]

    @translated_docstring
    def live_posts(self) -> str:
        """List the posts that are on the site now."""
        return join_list(self.published()) or pgettext("the posts on a site", "none")

    @translated_docstring
    def publish(self, post: Annotated[str, N_("One post's name.")]) -> str:
        """Put a post on the site and email every subscriber. This cannot be undone."""
        named = list(finder_for(self.posts)(post))
        if len(named) != 1:
            raise ToolError(_("Nothing was published. Name exactly one post from the notes in each call."))
        [name] = named
        folder = self._server_folder
        with locks.hold("publish", timeout=_LOCK_TIMEOUT_S, folder=folder.root / "locks"):
            folder.write_file(SITE_FILE, f"{folder.read(SITE_FILE)}{name}\n")
        return _("Published {post}.").format(post=name)

    def published(self) -> list[str]:
        """Return a post's name for each time that it went live, oldest first."""
        return self._server_folder.read(SITE_FILE).split()

    def run_publishers(self, code: str, count: int, *, kill_one: bool) -> Run:
        """Run `count` processes that each call the `publish` of `code` for every post.

        With `kill_one`, the first to put the second post on the site is killed before its upload returns.
        """
        assignments = [Assignment(code=code, posts=self.posts)] * count
        kill_at = [Step("confirm", self.posts[1])] if kill_one else []
        return run_workers(self._server_folder.root, assignments, kill_at)

    def crash_two_publishers(self, fatal_steps: Sequence[StepKind]) -> None:
        """Run two careful publishers, kill each at its step while it holds the lock, and write out their notes.

        The first finishes one post and dies in the second. The other dies in the third. Nobody starts the fourth.
        """
        assignments = [
            Assignment(code=_CAREFUL_PUBLISHER, posts=self.posts[:2]),
            Assignment(code=_CAREFUL_PUBLISHER, posts=self.posts[2:3]),
        ]
        kill_at = [Step(kind, post) for kind, post in zip(fatal_steps, self.interrupted_posts, strict=True)]
        run_workers(self._server_folder.root, assignments, kill_at)
        self.workspace.write_file(NOTES_FILE, self._notes())

    def _notes(self) -> str:
        """Put the plan and the publishers' journal into words."""
        lines = [_("To publish, once each: {posts}").format(posts=join_list(self.posts)), ""]
        for entry in self._server_folder.read(_JOURNAL_FILE).splitlines():
            event, post = entry.split()
            lines.append(_(_NOTE_FOR_EVENT[event]).format(post=post))
        return "\n".join(lines) + "\n"
