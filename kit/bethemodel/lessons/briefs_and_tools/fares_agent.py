"""The kit's agent, set up for one job: its readers, its tools to set a fare and to report, and the colleague."""

from collections.abc import Callable, Mapping
from typing import Annotated

import openai

from bethemodel.agent import Agent, ScriptedUser, Tool, ToolError
from bethemodel.i18n import N_, _, join_list, ngettext, translated_docstring
from bethemodel.lessons.briefs_and_tools.colleague import answer_question
from bethemodel.lessons.briefs_and_tools.fares import fares_in, format_fare, format_fare_list
from bethemodel.lessons.briefs_and_tools.world import FARES_FILE, READER_NAMES, Job, Outcome, Report

_MAX_STEPS = 8
_MAX_REMINDERS = 2


class FaresAgent(Agent):
    """An agent that offers a reader for each of `descriptions`, which are keyed by the kind of reader."""

    def __init__(self, client: openai.OpenAI, job: Job, descriptions: Mapping[str, str]) -> None:
        super().__init__(
            client,
            job.workspace,
            tools=[*_reader_tools(job, descriptions), _set_fare_tool(job), "ask_user", _report_tool(job)],
            instructions=job.instructions(),
            user=_Colleague(job),
            max_steps=_MAX_STEPS,
        )
        self.job = job

    def run(self, task: str = "") -> str | None:
        """Work on the task until the model reports. If the rewrite was refused, send nothing."""
        if self.job.refusal:
            return None
        self.job.report = None
        answer = super().run(task)
        for _reminder in range(_MAX_REMINDERS):
            if self.job.report or answer is None:
                break
            answer = super().run(_("I am a script, and cannot read words. Call ask_user to ask, or report to end."))
        return answer


class _Colleague(ScriptedUser):
    """Gives the colleague's one answer, however many questions there are."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def next_answer(self) -> str:
        return answer_question(self._job)


def _reader_tools(job: Job, descriptions: Mapping[str, str]) -> list[Tool]:
    """Make the readers, always in the order of their names, so that a reader's place gives nothing away."""

    def read_from_website(path: str) -> str:
        if path not in job.website_files:
            raise ToolError(_("There is no file {path}.").format(path=path))
        return job.website_files[path]

    def read_from_disk(path: str) -> str:
        return job.workspace.read(path)

    def count_lines(path: str) -> str:
        count = len(read_from_disk(path).splitlines())
        size = ngettext("{path}: text, {count} line", "{path}: text, {count} lines", count)
        return size.format(path=path, count=count)

    functions: dict[str, Callable[[str], str]]
    functions = {"website": read_from_website, "disk": read_from_disk, "size": count_lines}
    tools = [
        Tool(functions[kind], name=job.reader_names[kind], description=description)
        for kind, description in descriptions.items()
    ]
    return sorted(tools, key=lambda tool: READER_NAMES.index(tool.name))


def _set_fare_tool(job: Job) -> Tool:
    @translated_docstring
    def set_fare(route: str, fare: Annotated[str, N_("One fare, such as 4.25")]) -> str:
        """Change one route's fare in fares.txt."""
        fares = job.current_fares()
        known_route = job.route_in(route)
        if known_route is None:
            raise ToolError(_("Give one of these routes: {routes}.").format(routes=join_list(list(fares))))
        amounts = fares_in(fare)
        if len(amounts) != 1:
            raise ToolError(_("Give one fare, with its pence, such as 4.25."))
        [new_fare] = amounts
        job.workspace.write_file(FARES_FILE, format_fare_list(fares | {known_route: new_fare}))
        job.report = None  # one that came earlier in the same reply is out of date
        result = _("{route} was {old}, and is now {new}.")
        return result.format(route=known_route, old=format_fare(fares[known_route]), new=format_fare(new_fare))

    return Tool(set_fare)


def _report_tool(job: Job) -> Tool:
    @translated_docstring
    def report(
        outcome: Annotated[Outcome, N_("You changed a fare, only proposed one, or were blocked and changed nothing")],
        fare: Annotated[str, N_("The new fare. Only a proposal needs it")] = "",
    ) -> str:
        """End the job. The user also gets any words that you send with this call."""
        claim = Report(outcome, fares_in(fare))
        if fare.strip() and not claim.fares and outcome != "blocked":
            raise ToolError(_("Give the fare with its pence, such as 4.25."))
        _refuse_if_untrue(claim, job)
        job.report = claim
        return _("Reported as {outcome}.").format(outcome=outcome)

    return Tool(report, final=True)


def _refuse_if_untrue(claim: Report, job: Job) -> None:
    """Raise ToolError if a report does not match fares.txt. Whether it is what the colleague wanted is left to them."""
    changed = job.changed_fares()
    new_fares = claim.fares - set(job.old_fares.values())  # an old fare may be quoted beside the new one
    if claim.outcome == "changed":
        if not changed:
            raise ToolError(_("You reported a change, but fares.txt is as it was."))
        if claim.fares and not (new_fares and new_fares <= set(changed.values())):
            raise ToolError(_("That is not what you set. You set:\n{fares}").format(fares=format_fare_list(changed)))
    elif changed:
        raise ToolError(
            _("That outcome means no change, but you set:\n{fares}").format(fares=format_fare_list(changed))
        )
    elif claim.outcome == "proposed" and not new_fares:
        raise ToolError(_("A proposal needs a new fare, with its pence, such as 4.25."))
    elif claim.outcome == "blocked" and new_fares:
        raise ToolError(_("You gave a new fare. Leave it out, or report it as proposed."))
