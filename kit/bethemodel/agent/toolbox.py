"""The standard tools, and choosing among them."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from bethemodel.agent import processes
from bethemodel.agent.results import with_exit_status
from bethemodel.agent.tools import Tool
from bethemodel.agent.user import User
from bethemodel.agent.workspace import Workspace


def standard_tools(workspace: Workspace, user: User | None = None) -> dict[str, Tool]:
    """The nine tools of a coding agent, by name."""
    seat = user or User()

    def run_shell(command: str) -> str:
        """Run a shell command in the project's folder. The user is asked first."""
        # It runs with all of the user's rights, anywhere on the machine. Their answer is the only guard.
        seat.approve(command)
        status, output = processes.run(command, workspace.root, workspace.timeout)
        return with_exit_status(output, status)

    def ask_user(question: str) -> str:
        """Ask the user something that you cannot find out yourself."""
        return seat.ask(question)

    def finish(answer: Annotated[str, "What you did, for the user."]) -> str:
        """End the task."""
        return answer

    functions: list[Callable[..., str]] = [
        workspace.list_files,
        workspace.read_file,
        workspace.search,
        workspace.write_file,
        workspace.edit_file,
        workspace.run_tests,
        run_shell,
        ask_user,
    ]
    return {tool.name: tool for tool in [*map(Tool, functions), Tool(finish, final=True)]}


def choose_tools(
    wanted: Iterable[str | Tool | Callable[..., Any]] | None, workspace: Workspace, user: User
) -> dict[str, Tool]:
    standard = standard_tools(workspace, user)
    if wanted is None:
        return standard
    if isinstance(wanted, str):
        raise TypeError(f"tools takes a list, such as [{wanted!r}].")
    chosen: dict[str, Tool] = {}
    for entry in wanted.values() if isinstance(wanted, dict) else wanted:
        if isinstance(entry, str) and entry not in standard:
            raise ValueError(f"There is no standard tool {entry!r}. They are: {', '.join(standard)}.")
        tool = standard[entry] if isinstance(entry, str) else entry if isinstance(entry, Tool) else Tool(entry)
        if tool.name in chosen:
            raise ValueError(f"Two tools are named {tool.name!r}. Rename one with Tool(function, name=...).")
        chosen[tool.name] = tool
    return chosen
