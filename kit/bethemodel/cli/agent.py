"""`bethemodel agent`: the kit's own agent, in a terminal."""

import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from bethemodel.cli import desks
from bethemodel.cli.connect import prepare_project, project_option
from bethemodel.connect.client import client_without_account, desk_client

if TYPE_CHECKING:
    import openai

    from bethemodel.agent import Agent

_COMMANDS = "Type a message, /continue, /compact [focus], /context, /rules, /clear or /exit."


@click.command()
@click.argument("task", default="")
@click.option("--wire", type=click.Choice(["chat", "responses"]), default="chat", help="The API format. Default: chat.")
@click.option(
    "--protocol",
    type=click.Choice(["native", "text"]),
    default="native",
    help="Tool calls by the API (the default), or as JSON in the reply's text.",
)
@project_option
@desks.port_option
@click.option("--base-url", help="Use this provider instead of the desk. Needs --model.")
@click.option("--model", help="The model's name.")
@click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key for --base-url.")
@click.option("--window", type=click.IntRange(1), help="The context window in tokens. It is compacted at 80%.")
@click.option("--max-steps", type=click.IntRange(1), default=20, help="Steps for each message. Default: 20.")
@click.option(
    "--level",
    type=click.Choice(["default", "bypass", "autopilot"]),
    default="default",
    help="default asks before a command. bypass runs them all unasked. autopilot also answers questions for you.",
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
    """Give TASK to the kit's agent, with the running desk as its model, and go on talking to it."""
    from bethemodel.agent import Agent, Rules, User, Workspace
    from bethemodel.agent.approvals import rule_file

    if base_url is None and api_key_env:
        raise click.UsageError("--api-key-env goes with --base-url. The desk's key is found for you.")
    if base_url is not None and (port or not model):
        raise click.UsageError("--base-url needs --model, and does not go with --port.")
    with desk_client(*desks.choose(port)) if base_url is None else _provider(base_url, api_key_env) as client:
        folder, is_practice = prepare_project(project)
        click.echo(f"Working in {folder}", err=True)
        if base_url is None:
            click.echo(f"The model is you, at the desk on {client.base_url}", err=True)
        if is_practice and not task.strip():
            click.echo('Ask it to "fix the failing test".', err=True)
        workspace = Workspace(folder=folder)
        try:
            rules = Rules(workspace, rule_file.users_folder())
        except ValueError as error:
            raise click.UsageError(f"{error} Choose another --project.") from None
        worker = Agent(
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
            _ask_before_tests(worker)
        raise SystemExit(0 if _converse(worker, task.strip()) else 1)


def _provider(base_url: str, key_name: str | None) -> "openai.OpenAI":
    try:
        address = urlsplit(base_url)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ValueError
    except ValueError:
        raise click.UsageError("--base-url is an address such as http://localhost:11434/v1.") from None
    # Given no key, the SDK would send OPENAI_API_KEY to whichever address this is.
    key = os.environ.get(key_name, "").strip() if key_name else "none"
    if not key or not (key.isascii() and key.isprintable()):  # the name is not repeated, in case it is the key itself
        raise click.UsageError("--api-key-env takes the name of a variable that holds a key, such as OPENAI_API_KEY.")
    return client_without_account(base_url=base_url, api_key=key)


def _ask_before_tests(worker: "Agent") -> None:
    """Tests are code that the model can write. When the model is not you, running them needs your consent too."""
    from bethemodel.agent import Tool

    def run_tests() -> str:
        """Run the project's unit tests. The user is asked first."""
        worker.user.approve("run_tests")
        return worker.workspace.run_tests()

    worker.tools["run_tests"] = Tool(run_tests)


def _converse(worker: "Agent", line: str) -> bool:
    """Talk until /exit or the end of input. True if the last piece of work reached its end."""
    import openai

    worked = True
    if not line:
        click.echo(_COMMANDS, err=True)
    while line not in ("/exit", "/quit"):
        try:
            if (outcome := _obey(worker, line)) is not None:
                worked = outcome
                click.echo(_COMMANDS, err=True)
        except KeyboardInterrupt:
            worked = False
            worker.user.show("note", "Interrupted. /continue carries on.")
        except openai.APIError as error:
            worked = False
            worker.user.show("error", f"{error.message}\nNothing is lost. /continue tries again.")
        try:
            line = input("> ").strip()
        except (EOFError, KeyboardInterrupt, OSError, RuntimeError, ValueError):
            click.echo()
            break
    return worked


def _obey(worker: "Agent", line: str) -> bool | None:
    """Whether the model finished the work, or None if the line asked for none."""
    match line.split(maxsplit=1):
        case []:
            pass
        case ["/compact", *focus]:
            worker.compact(*focus)
        case ["/context"]:
            click.echo(worker.context())
        case ["/rules", *order]:
            _manage_rules(worker, *order)
        case ["/clear"]:
            worker.history.clear()
            worker.user.show("note", "The history is empty.")
        case ["/continue"] if worker.history:
            return worker.run() is not None
        case [word, *_] if word.startswith("/") and word[1:].isalpha():
            click.echo(f"{word} does nothing here. {_COMMANDS}", err=True)
        case _:
            return worker.run(line) is not None
    return None


def _manage_rules(worker: "Agent", order: str = "") -> None:
    from bethemodel.agent.approvals.rules import parse_rule

    rules = worker.user.rules
    assert rules is not None
    numbered = {str(number): rule for number, rule in enumerate(rules, 1)}
    try:
        match order.split(maxsplit=1):
            case ["add", words]:
                rule = parse_rule(words)
                rules.add(rule.kind, rule.text, rule.scope)
            case ["remove", number] if number in numbered:
                rules.remove(numbered[number])
            case [_, *_]:
                raise ValueError("Type /rules remove NUMBER, or /rules add [workspace|always] exact|prefix|all [TEXT].")
    except (ValueError, OSError) as error:
        worker.user.show("error", str(error))
    worker.user.show("rules", repr(rules))
