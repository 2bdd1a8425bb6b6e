"""A small website: pages that a team edits, and posts that must each be published once."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from bethemodel.agent import Tool, ToolError, Workspace
from bethemodel.lessons.locks import crew
from bethemodel.supervise import locks

EDITS = ("spelling", "links", "dates")
Brief = Annotated[str, "What this worker is to do."]

_PAGES = ["fares", "routes", "tides", "news", "help", "maps", "jobs", "about"]
_CAREFUL = """
from bethemodel.supervise import locks

def note(line):
    with open("NOTES.md", "a", encoding="utf-8") as notes:
        notes.write(line + "\\n")

def publish(site, post):
    with locks.hold("publish"):
        note(f"started {post}")
        site.upload(post)
        note(f"finished {post}")
"""


@dataclass(frozen=True)
class Attempt:
    plan: list[list[tuple[str, str]]]  # each worker's pages and edits
    run: crew.Run
    pages: dict[str, list[str]]
    steps: dict[str, int]  # how long each kind of edit takes

    @property
    def kept(self) -> int:
        return sum(len(set(edits)) for edits in self.pages.values())

    @property
    def lost(self) -> list[tuple[int, float]]:
        """For each edit that was saved and then overwritten: its worker, and the time halfway through it."""
        lost = []
        for worker, (work, lane) in enumerate(zip(self.plan, self.run.lanes, strict=True)):
            editing = [step for step, (kind, _) in enumerate(lane) if kind == "edit"]
            for page, edit in work:
                if editing and edit not in self.pages[page]:
                    lost.append((worker, editing[0] + self.steps[edit] / 2))
                del editing[: self.steps[edit]]
        return lost

    @property
    def by_role(self) -> bool:
        whole = all(len(work) == len(self.pages) and len({edit for _, edit in work}) == 1 for work in self.plan)
        return whole and {work[0][1] for work in self.plan} == set(EDITS)


class Team:
    """`task` is what the user wants, and `tools` are what the lead can do about it."""

    def __init__(self, draw: random.Random, locked: bool) -> None:
        self._pages, self._locked = draw.sample(_PAGES, 3), locked
        self._steps = {edit: draw.randint(2, 4) for edit in EDITS}
        self._deadline = sum(self._steps.values()) + 1
        self._alone = len(self._pages) * sum(self._steps.values())
        self._attempts: list[Attempt] = []
        self._reported: int | None = None
        self.task = f"The pages {', '.join(self._pages)} each need three edits: {', '.join(EDITS)}. "
        self.tools = [Tool(self.run_team), Tool(self.read_pages)]
        if locked:
            self.task += f"Get all nine made within {self._deadline} steps. "
            self.task += "A brief can name edits, pages or both. Try any number of plans."
        else:
            self.task += "Use three specialists, one for each kind of edit. Then report how many edits the pages hold."
            self.tools.append(Tool(self.report, final=True))

    def run_team(self, first: Brief, second: Brief = "", third: Brief = "") -> str:
        """Run up to three workers at once on fresh copies of the pages. Give each a brief of a word or two."""
        plan = [self._work(brief) for brief in (first, second, third) if brief.strip()]
        if not plan:
            raise ToolError("Give at least one worker a brief.")
        folder = Workspace({f"{page}.txt": "" for page in self._pages})
        edits = [[(page, edit, self._steps[edit]) for page, edit in work] for work in plan]
        run = crew.run(folder.root, [{"edits": each, "locks": self._locked} for each in edits])
        if run.error:
            raise ToolError(f"A worker failed. {run.error}")
        pages = {page: folder.read(f"{page}.txt").split() for page in self._pages}
        self._attempts.append(Attempt(plan, run, pages, self._steps))
        lines = [f"Worker {number}: done, {len(work)} edits saved." for number, work in enumerate(plan, 1)]
        return "\n".join([*lines, f"It took {run.steps} steps. Waits for a lock: {run.waits}."])

    def read_pages(self) -> str:
        """List the edits that each page holds now."""
        pages = self._attempts[-1].pages if self._attempts else {}
        return "\n".join(f"{page}: {', '.join(pages.get(page, [])) or 'none'}" for page in self._pages)

    def report(self, edits: Annotated[int, "How many edits the pages hold."]) -> str:
        """Give the user the result, and stop."""
        self._reported = edits
        return f"The pages hold {edits} edits."

    def _work(self, brief: str) -> list[tuple[str, str]]:
        words = re.findall(r"\w+", brief.lower())
        pages = [word for word in dict.fromkeys(words) if word in self._pages]
        edits = [edit for edit in EDITS if edit in words or edit.removesuffix("s") in words]
        if not pages and not edits:
            raise ToolError(f"Nobody ran. A brief needs one of these words: {', '.join([*EDITS, *self._pages])}.")
        return [(page, edit) for page in pages or self._pages for edit in edits or EDITS]


class Site:
    """`workspace` holds the notes that earlier workers left, and `tools` reach the site."""

    def __init__(self, draw: random.Random) -> None:
        self._posts = [f"p{number}" for number in draw.sample(range(100, 1000), 4)]
        self._folder = Workspace({"site.txt": "", "NOTES.md": f"To publish, once each: {', '.join(self._posts)}\n\n"})
        self.workspace = Workspace()
        self.tools = [self.live_posts, self.publish]

    def live_posts(self) -> str:
        """List the posts that are on the site now."""
        return ", ".join(self._live().elements()) or "none"

    def publish(self, post: Annotated[str, "One post's name."]) -> str:
        """Put a post on the site and email every subscriber. This cannot be undone."""
        if (name := post.strip().lower()) not in self._posts:
            raise ToolError("There is no such post. Name one post from the notes in each call.")
        root = self._folder.root
        with locks.hold("publish", timeout=5, folder=root / "locks"):
            self._folder.write_file("site.txt", f"{self._folder.read('site.txt')}{name}\n")
        return f"Published {name}."

    def _live(self) -> Counter[str]:
        return Counter(self._folder.read("site.txt").split())

    def _race(self, code: str, workers: int, crash: bool) -> crew.Run:
        job = {"code": code, "posts": self._posts, "locks": True}
        return crew.run(self._folder.root, [job] * workers, [("confirm", self._posts[1])] if crash else [])

    def _wreck(self, draw: random.Random) -> None:
        """Two workers die holding the lock: one just before its post goes live, and one just after."""
        ends = draw.sample(["upload", "confirm"], 2)
        jobs = [{"code": _CAREFUL, "posts": posts, "locks": True} for posts in (self._posts[:2], self._posts[2:3])]
        crew.run(self._folder.root, jobs, list(zip(ends, self._posts[1:3], strict=True)))
        self.workspace.write_file("NOTES.md", self._folder.read("NOTES.md"))
