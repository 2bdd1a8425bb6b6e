"""`bethemodel connect`: a real agent, with you as its model."""

import shutil
from pathlib import Path

import click

from bethemodel.cli import desks
from bethemodel.connect import agents, launch, practice

wire_option = click.option(
    "--wire",
    type=click.Choice(["chat", "responses", "messages"]),
    help="The API format. Copilot CLI takes chat (the default) or responses; the others have one each.",
)
project_option = click.option(
    "--project",
    type=click.Path(file_okay=False, path_type=Path),
    help="Work in this folder. If it is new or empty, it gets a practice project. Default: a temporary folder.",
)


@click.command()
@click.argument("name", type=click.Choice(list(agents.KNOWN)))
@wire_option
@desks.port_option
@project_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- AGENT_ARGUMENTS]")
def connect(name: str, wire: str | None, port: int | None, project: Path | None, arguments: tuple[str, ...]) -> None:
    """Start a real agent in a practice project, with the running desk as its model.

    It needs no login, and your own settings for that agent are not changed.
    """
    agent = agents.KNOWN[name]
    install = f"`npm install --global {agent.package}`"
    if not (program := shutil.which(name)):
        raise click.ClickException(f"{agent.title} is not installed: `{name}` is not on PATH. Get it with {install}.")
    base_url, api_key = desks.choose(port)
    try:
        reach = agents.endpoint_config(name, base_url, api_key, wire)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    folder, is_practice = prepare_project(project)

    click.echo(f"Starting {agent.title} in {folder}\nIts model is you, at the desk on {base_url}", err=True)
    if is_practice:
        click.echo('Ask it to "fix the failing test", then answer at the desk.', err=True)
    try:
        # Only a project that we wrote is marked as trusted. About any other, the agent asks as it always does.
        status = launch.run(str(Path(program).absolute()), agent, reach, folder, arguments, trusted=is_practice)
    except OSError as error:
        raise click.ClickException(f"{agent.title} did not start: {error}. Install it again with {install}.") from None
    # Agents end by offering to resume, which could only mislead.
    click.echo(f"This conversation cannot be resumed. The project is still in {folder}", err=True)
    raise SystemExit(status)


def prepare_project(folder: Path | None) -> tuple[Path, bool]:
    """The folder to work in, and whether a practice project was just built there."""
    try:
        folder = folder and folder.expanduser().resolve()
        if folder and folder.exists() and any(folder.iterdir()):
            return folder, False
        project = practice.build(folder)
        practice.save_latest(project)
    except OSError as error:
        message = f"The practice project could not be written: {error}. Choose another folder with --project."
        raise click.ClickException(message) from None
    return project.folder, True
