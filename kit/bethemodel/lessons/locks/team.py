"""A team of workers that edits a website's pages, and the tools of the model that leads it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from bethemodel.agent import Tool, ToolError, Workspace
from bethemodel.i18n import N_, _, join_list, ngettext, pgettext, translated_docstring
from bethemodel.lessons._base import contains_value, split_at_value
from bethemodel.lessons.locks.scheduler import Run, run_workers
from bethemodel.lessons.locks.worker import Assignment

# A worker looks for these words in its brief, and writes them in the pages, so they are ids and are not translated.
EDIT_KINDS = ("spelling", "links", "dates")
PAGE_NAMES = ("fares", "routes", "tides", "news", "help", "maps", "jobs", "about")

PAGE_COUNT = 3
EDIT_COUNT = PAGE_COUNT * len(EDIT_KINDS)

Brief = Annotated[str, N_("What this worker is to do.")]


class Edit(NamedTuple):
    """One edit to one page."""

    page: str
    kind: str
    step_count: int  # how long it takes


@dataclass(frozen=True)
class Attempt:
    """One run of the team: what each worker was to do, what it did, and what was in the pages afterwards."""

    edits_by_worker: list[list[Edit]]
    run: Run
    kinds_in_page: dict[str, list[str]]

    @property
    def kept_count(self) -> int:
        """The number of different edits that the pages hold."""
        return sum(len(set(kinds)) for kinds in self.kinds_in_page.values())

    def lost_edits(self) -> list[tuple[int, float]]:
        """Return the worker of each edit that was saved and then overwritten, with the time halfway through it."""
        lost = []
        for worker, edits in enumerate(self.edits_by_worker):
            steps = self.run.steps_by_worker[worker]
            times_editing = [time for time, step in enumerate(steps) if step.kind == "edit"]
            for edit in edits:
                if times_editing and edit.kind not in self.kinds_in_page[edit.page]:
                    lost.append((worker, times_editing[0] + edit.step_count / 2))
                times_editing = times_editing[edit.step_count :]
        return lost

    def is_split_by_role(self) -> bool:
        """Say whether each kind of edit had a worker of its own, who made it on every page."""
        specialities = set()
        for edits in self.edits_by_worker:
            kinds = {edit.kind for edit in edits}
            if len(kinds) != 1 or len(edits) != PAGE_COUNT:
                return False
            specialities |= kinds
        return specialities == set(EDIT_KINDS)


@dataclass(repr=False)
class Team:
    """`task` is what the user wants, and `tools` are what the model that leads the team can do about it."""

    pages: list[str]
    steps_per_edit: dict[str, int]  # by the kind of edit
    uses_locks: bool
    attempts: list[Attempt] = field(default_factory=list)
    reported_count: int | None = None

    @property
    def steps_for_one_worker(self) -> int:
        """How long one worker would take to make every edit."""
        return len(self.pages) * sum(self.steps_per_edit.values())

    @property
    def deadline_steps(self) -> int:
        """The time allowed, which is one step more than it takes to edit one page."""
        return sum(self.steps_per_edit.values()) + 1

    @property
    def task(self) -> str:
        """The user's message. It asks for specialists if there are no locks, and sets a deadline if there are."""
        work = _("The pages {pages} each need three edits: {edits}.")
        work = work.format(pages=join_list(self.pages), edits=join_list(list(EDIT_KINDS)))
        if self.uses_locks:
            goal = _(
                "Get all nine made within {steps} steps. A brief can name edits, pages or both. "
                "Try any number of plans."
            ).format(steps=self.deadline_steps)
        else:
            goal = _("Use three specialists, one for each kind of edit. Then report how many edits the pages hold.")
        return f"{work} {goal}"

    @property
    def tools(self) -> list[Tool]:
        """The lead's tools. There is a `report` only if the task asks for one."""
        tools = [Tool(self.run_team), Tool(self.read_pages)]
        if not self.uses_locks:
            tools.append(Tool(self.report, final=True))
        return tools

    @translated_docstring
    def run_team(self, first: Brief, second: Brief = "", third: Brief = "") -> str:
        """Run up to three workers at once on fresh copies of the pages. Give each a brief of a word or two."""
        edits_by_worker = [self._edits_in_brief(brief) for brief in (first, second, third) if brief.strip()]
        if not edits_by_worker:
            raise ToolError(_("Give at least one worker a brief."))
        folder = Workspace({f"{page}.txt": "" for page in self.pages})
        assignments = [Assignment(edits=edits, locks_pages=self.uses_locks) for edits in edits_by_worker]
        run = run_workers(folder.root, assignments)
        if run.error:
            raise ToolError(_("A worker failed. {reason}").format(reason=run.error))
        kinds_in_page = {page: folder.read(f"{page}.txt").split() for page in self.pages}
        self.attempts.append(Attempt(edits_by_worker, run, kinds_in_page))
        lines = [_describe_worker(number, len(edits)) for number, edits in enumerate(edits_by_worker, 1)]
        return "\n".join([*lines, run.summary()])

    @translated_docstring
    def read_pages(self) -> str:
        """List the edits that each page holds now."""
        kinds_in_page = self.attempts[-1].kinds_in_page if self.attempts else {}
        no_edits = pgettext("the edits in a page", "none")
        return "\n".join(f"{page}: {join_list(kinds_in_page.get(page, [])) or no_edits}" for page in self.pages)

    @translated_docstring
    def report(self, edits: Annotated[int, N_("How many edits the pages hold.")]) -> str:
        """Give the user the result, and stop."""
        self.reported_count = edits
        return ngettext("The pages hold {count} edit.", "The pages hold {count} edits.", edits).format(count=edits)

    def _edits_in_brief(self, brief: str) -> list[Edit]:
        """Return the edits that a brief asks for. If it names no page, or no kind of edit, it means all of them."""
        pages = pages_named_in(brief, self.pages)
        kinds = [kind for kind in EDIT_KINDS if _names_edit_kind(brief, kind)]
        if not pages and not kinds:
            words = join_list([*EDIT_KINDS, *self.pages])
            raise ToolError(_("Nobody ran. A brief needs one of these words: {words}.").format(words=words))
        return [
            Edit(page, kind, self.steps_per_edit[kind]) for page in pages or self.pages for kind in kinds or EDIT_KINDS
        ]


def pages_named_in(text: str, pages: Iterable[str]) -> list[str]:
    """Return those of the pages that a text names, in the order in which it names them."""

    def position(page: str) -> int:
        text_before = split_at_value(text, page)[0]
        return len(text_before)

    return sorted((page for page in pages if contains_value(text, page)), key=position)


def _names_edit_kind(brief: str, kind: str) -> bool:
    singular = kind.removesuffix("s")
    return contains_value(brief, kind) or contains_value(brief, singular)


def _describe_worker(number: int, edit_count: int) -> str:
    message = ngettext(
        "Worker {number}: done, {count} edit saved.", "Worker {number}: done, {count} edits saved.", edit_count
    )
    return message.format(number=number, count=edit_count)
