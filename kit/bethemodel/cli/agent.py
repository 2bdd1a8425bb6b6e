"""`bethemodel agent`: the kit's own agent, in a terminal.

The agent and the OpenAI SDK are imported inside functions, so that the other commands start quickly.
"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from bethemodel.cli import desks
from bethemodel.cli.connect import prepare_project, project_option
from bethemodel.connect.client import client_without_account, desk_client
from bethemodel.i18n import N_, _, translated_docstring

if TYPE_CHECKING:
    import openai

    from bethemodel.agent import Agent

_COMMANDS_HELP = N_("Type a message, /continue, /compact [focus], /context, /rules, /clear or /exit.")


@click.command()
@click.argument("task", default="")
@click.option(
    "--wire", type=click.Choice(["chat", "responses"]), default="chat", help=N_("The API format. Default: chat.")
)
@click.option(
    "--protocol",
    type=click.Choice(["native", "text"]),
    default="native",
    help=N_("Tool calls by the API (the default), or as JSON in the reply's text."),
)
@project_option
@desks.port_option
@click.option("--base-url", help=N_("Use this provider instead of the desk. Needs --model."))
@click.option("--model", help=N_("The model's name."))
@click.option("--api-key-env", metavar="NAME", help=N_("The environment variable that holds the key for --base-url."))
@click.option("--window", type=click.IntRange(1), help=N_("The context window in tokens. History is compacted at 80%."))
@click.option("--max-steps", type=click.IntRange(1), default=20, help=N_("Steps for each message. Default: 20."))
@click.option(
    "--level",
    type=click.Choice(["default", "bypass", "autopilot"]),
    default="default",
    help=N_("default asks before a command. bypass runs them all unasked. autopilot also answers questions for you."),
)
def agent(
    task: str,
    wire: str,
    protocol: str,
    project: Path | None,
    port: int | None,
    base_url: str | None,
    model: str | None,
    api_key_env: str | None,
    window: int | None,
    max_steps: int,
    level: str,
) -> None:
    """Give TASK to the kit's agent, and go on talking to it. You play its model, at the running desk."""
    from bethemodel.agent import Agent, Rules, User, Workspace, rule_file

    if base_url is None:
        if api_key_env:
            raise click.UsageError(_("--api-key-env goes with --base-url. The desk's key is found for you."))
        client = desk_client(*desks.choose_desk(port))
    else:
        if port or not model:
            raise click.UsageError(_("--base-url needs --model, and does not go with --port."))
        client = _provider_client(base_url, api_key_env)

    with client:
        folder, is_practice = prepare_project(project)
        click.echo(_("Working in {folder}").format(folder=folder), err=True)
        if base_url is None:
            click.echo(_("The model is you, at the desk on {url}").format(url=client.base_url), err=True)
        if is_practice and not task.strip():
            click.echo(_('Ask it to "fix the failing test".'), err=True)
        workspace = Workspace(folder=folder)
        try:
            rules = Rules(workspace, rule_file.default_folder())
        except ValueError as error:
            raise click.UsageError(_("{error} Choose another --project.").format(error=error)) from None
        coding_agent = Agent(
            client,
            workspace,
            user=User(rules=rules, level=level),
            model=model or "human",
            wire=wire,
            protocol=protocol,
            window=window,
            max_steps=max_steps,
        )
        if base_url is not None:
            _require_approval_for_tests(coding_agent)
        succeeded = _chat(coding_agent, task.strip())
    sys.exit(0 if succeeded else 1)


def _provider_client(base_url: str, key_variable: str | None) -> "openai.OpenAI":
    """Make a client for a real provider. It sends only the key in the variable that the user named."""
    if not _is_http_url(base_url):
        raise click.UsageError(_("--base-url is an address such as http://localhost:11434/v1."))
    # Given no key at all, the SDK would send OPENAI_API_KEY to whichever address this is.
    key = os.environ.get(key_variable, "").strip() if key_variable else "none"
    if not key or not key.isascii() or not key.isprintable():
        # The error does not repeat the name, in case the user typed the key itself.
        raise click.UsageError(
            _("--api-key-env takes the name of a variable that holds a key, such as OPENAI_API_KEY.")
        )
    return client_without_account(base_url=base_url, api_key=key)


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:  # such as a port that is not a number
        return False


def _require_approval_for_tests(agent: "Agent") -> None:
    """Make `run_tests` ask first. A real provider's model could write harmful code in a test."""
    from bethemodel.agent import Tool

    @translated_docstring
    def run_tests() -> str:
        """Run the project's unit tests. The user is asked first."""
        agent.user.approve("run_tests")
        return agent.workspace.run_tests()

    agent.tools["run_tests"] = Tool(run_tests)


def _chat(agent: "Agent", line: str) -> bool:
    """Handle `line`, and then each typed line until /exit. Return whether the last task was finished."""
    import openai

    succeeded = True
    if not line:
        click.echo(_(_COMMANDS_HELP), err=True)
    while line not in ("/exit", "/quit"):
        try:
            task = _handle_line(agent, line)
            if task is not None:
                answer = agent.run(task)
                succeeded = answer is not None
                click.echo(_(_COMMANDS_HELP), err=True)
        except KeyboardInterrupt:
            succeeded = False
            agent.user.show("note", _("Interrupted. /continue carries on."))
        except openai.APIError as error:
            succeeded = False
            agent.user.show("error", error.message + "\n" + _("Nothing is lost. /continue tries again."))
        line = _read_line()
    return succeeded


def _read_line() -> str:
    """Read the user's next line. Ctrl+C and the end of the input both mean /exit."""
    try:
        return input("> ").strip()
    except (EOFError, KeyboardInterrupt, OSError, RuntimeError, ValueError):
        click.echo()
        return "/exit"


def _handle_line(agent: "Agent", line: str) -> str | None:
    """Carry out a slash command and return None, or return a task for the agent. The task "" means carry on."""
    match line.split(maxsplit=1):
        case []:
            pass
        case ["/compact", *focus]:
            agent.compact(*focus)
        case ["/context"]:
            click.echo(agent.context())
        case ["/rules", *arguments]:
            _manage_rules(agent, *arguments)
        case ["/clear"]:
            agent.history.clear()
            agent.user.show("note", _("The history is empty."))
        case ["/continue"] if agent.history:
            return ""
        case [word, *_rest] if word.startswith("/") and word.removeprefix("/").isalpha():
            click.echo(_("{command} does nothing here.").format(command=word) + " " + _(_COMMANDS_HELP), err=True)
        case _:
            return line
    return None


def _manage_rules(agent: "Agent", arguments: str = "") -> None:
    """Carry out /rules: add or remove a rule if `arguments` say so, and then list the rules."""
    from bethemodel.agent.approvals.rules import parse_rule

    rules = agent.user.rules
    assert rules is not None
    rules_by_number = {str(number): rule for number, rule in enumerate(rules, 1)}
    try:
        match arguments.split(maxsplit=1):
            case []:
                pass
            case ["add", rule_text]:
                rule = parse_rule(rule_text)
                rules.add(rule.kind, rule.text, rule.scope)
            case ["remove", number] if number in rules_by_number:
                rules.remove(rules_by_number[number])
            case _:
                usage = _("Type /rules remove NUMBER, or /rules add [workspace|always] exact|prefix|all [TEXT].")
                agent.user.show("error", usage)
    except (ValueError, OSError) as error:
        agent.user.show("error", str(error))
    agent.user.show("rules", repr(rules))
