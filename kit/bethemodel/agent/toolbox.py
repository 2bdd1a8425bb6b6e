"""The nine standard tools, and choosing which tools an agent gets."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from bethemodel.agent import processes
from bethemodel.agent.results import with_exit_status
from bethemodel.agent.tools import Tool
from bethemodel.agent.user import User
from bethemodel.agent.workspace import Workspace
from bethemodel.i18n import N_, _, join_list, translated_docstring

ToolChoice = str | Tool | Callable[..., Any]  # a standard tool's name, a tool, or a function to make one of


def standard_tools(workspace: Workspace, user: User | None = None) -> dict[str, Tool]:
    """Make the nine tools of a coding agent, and return them by name."""
    user = user or User()

    @translated_docstring
    def run_shell(command: str) -> str:
        """Run a shell command in the project's folder. The user is asked first."""
        # It runs with all of the user's rights, anywhere on the machine. Their answer is the only guard.
        user.approve(command)
        status, output = processes.run(command, workspace.root, workspace.timeout)
        return with_exit_status(output, status)

    @translated_docstring
    def ask_user(question: str) -> str:
        """Ask the user something that you cannot find out yourself."""
        return user.ask(question)

    @translated_docstring
    def finish(answer: Annotated[str, N_("What you did, for the user.")]) -> str:
        """End the task."""
        return answer

    tools = [
        Tool(workspace.list_files),
        Tool(workspace.read_file),
        Tool(workspace.search),
        Tool(workspace.write_file),
        Tool(workspace.edit_file),
        Tool(workspace.run_tests),
        Tool(run_shell),
        Tool(ask_user),
        Tool(finish, final=True),
    ]
    return {tool.name: tool for tool in tools}


def choose_tools(choices: Iterable[ToolChoice] | None, workspace: Workspace, user: User) -> dict[str, Tool]:
    """Convert the `tools` option of an Agent to tools by name. None means all of the standard ones."""
    standard = standard_tools(workspace, user)
    if choices is None:
        return standard
    if isinstance(choices, str):
        raise TypeError(_("tools takes a list, such as [{name!r}].").format(name=choices))
    if isinstance(choices, dict):  # as `standard_tools` returns, or another agent's `tools`
        choices = choices.values()
    chosen: dict[str, Tool] = {}
    for choice in choices:
        tool = _to_tool(choice, standard)
        if tool.name in chosen:
            message = _("Two tools are named {name!r}. Rename one with Tool(function, name=...).")
            raise ValueError(message.format(name=tool.name))
        chosen[tool.name] = tool
    return chosen


def _to_tool(choice: ToolChoice, standard: dict[str, Tool]) -> Tool:
    if isinstance(choice, Tool):
        return choice
    if not isinstance(choice, str):
        return Tool(choice)
    if choice not in standard:
        message = _("There is no standard tool {name!r}. They are: {tools}.")
        raise ValueError(message.format(name=choice, tools=join_list(list(standard))))
    return standard[choice]
