"""The kit's agent, set up for one job: its readers, its tool for changing a fare, and the colleague as its user."""

from collections.abc import Callable, Mapping
from typing import Annotated

import openai

from bethemodel.agent import Agent, ScriptedUser, Tool, ToolError
from bethemodel.i18n import N_, _, join_list, ngettext, translated_docstring
from bethemodel.lessons.briefs_and_tools.colleague import answer_question
from bethemodel.lessons.briefs_and_tools.fares import fares_in, format_fare, format_fare_list
from bethemodel.lessons.briefs_and_tools.world import FARES_FILE, READER_NAMES, Job

_MAX_STEPS = 8


class FaresAgent(Agent):
    """An agent that offers a reader for each of `descriptions`, which are keyed by the kind of reader."""

    def __init__(self, client: openai.OpenAI, job: Job, descriptions: Mapping[str, str]) -> None:
        super().__init__(
            client,
            job.workspace,
            tools=[*_reader_tools(job, descriptions), _set_fare_tool(job), "ask_user"],
            instructions=job.instructions(),
            user=ScriptedUser([answer_question(job)] * _MAX_STEPS),
            max_steps=_MAX_STEPS,
        )
        self.job = job

    def run(self, task: str = "") -> str | None:
        """Work on the task. If the job was cancelled, send nothing, so that the play cell ends with no traceback."""
        if self.job.cancelled:
            return None
        return super().run(task)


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
    def set_fare(route: str, fare: Annotated[str, N_("Such as 4.25")]) -> str:
        """Change one route's fare in fares.txt."""
        fares = job.current_fares()
        route = normalise_route(route)
        if route not in fares:
            raise ToolError(_("There is no such route. There are: {routes}.").format(routes=join_list(list(fares))))
        amounts = fares_in(fare)
        if len(amounts) != 1:
            raise ToolError(_("Give one fare, with its pence, such as 4.25."))
        [new_fare] = amounts
        job.workspace.write_file(FARES_FILE, format_fare_list(fares | {route: new_fare}))
        result = _("{route} was {old}, and is now {new}.")
        return result.format(route=route, old=format_fare(fares[route]), new=format_fare(new_fare))

    return Tool(set_fare)


def normalise_route(typed: str) -> str:
    """Return a route's name as fares.txt spells it, in whatever case it was typed."""
    return typed.strip().capitalize()
