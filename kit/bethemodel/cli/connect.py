"""`bethemodel connect`: start a real agent, with you as its model."""

import shutil
from pathlib import Path

import click

from bethemodel.cli import desks
from bethemodel.connect import agents, launch, practice
from bethemodel.i18n import N_, _
from bethemodel.wire.registry import WIRES

wire_option = click.option(
    "--wire",
    type=click.Choice(list(WIRES)),
    help=N_("The API format. Copilot CLI takes chat (the default) or responses; the others have one each."),
)
project_option = click.option(
    "--project",
    type=click.Path(file_okay=False, path_type=Path),
    help=N_("Work in this folder. If it is new or empty, it gets a practice project. Default: a temporary folder."),
)


@click.command()
@click.argument("name", type=click.Choice(list(agents.KNOWN_AGENTS)))
@wire_option
@desks.port_option
@project_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- AGENT_ARGUMENTS]")
def connect(name: str, wire: str | None, port: int | None, project: Path | None, arguments: tuple[str, ...]) -> None:
    """Start a real agent in a practice project, with the running desk as its model.

    It needs no login, and your own settings for that agent are not changed.
    """
    agent = agents.KNOWN_AGENTS[name]
    install_command = f"npm install --global {agent.package}"
    program = shutil.which(name)
    if program is None:
        message = _("{agent} is not installed: `{program}` is not on PATH. Get it with `{command}`.")
        raise click.ClickException(message.format(agent=agent.title, program=name, command=install_command))
    base_url, api_key = desks.choose_desk(port)
    config = prepare_agent(name, base_url, api_key, wire)
    folder, is_practice = prepare_project(project)

    click.echo(_("Starting {agent} in {folder}").format(agent=agent.title, folder=folder), err=True)
    click.echo(_("Its model is you, at the desk on {url}").format(url=base_url), err=True)
    if is_practice:
        click.echo(_('Ask it to "fix the failing test", then answer at the desk.'), err=True)
    try:
        # Only a project that we wrote is marked as trusted. About any other, the agent asks as it always does.
        status = launch.run(str(Path(program).absolute()), agent, config, folder, arguments, trusted=is_practice)
    except OSError as error:
        message = _("{agent} did not start: {error}. Install it again with `{command}`.")
        raise click.ClickException(message.format(agent=agent.title, error=error, command=install_command)) from None
    # An agent ends by offering to resume, but the settings that held its conversation have been deleted.
    message = _("This conversation cannot be resumed. The project is still in {folder}")
    click.echo(message.format(folder=folder), err=True)
    raise SystemExit(status)


def prepare_agent(name: str, base_url: str, api_key: str, wire: str | None) -> agents.AgentConfig:
    """Return what points an agent at the desk, with its files written. Refuse if the agent would not obey it."""
    try:
        config = agents.endpoint_config(name, base_url, api_key, wire)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    with desks.explaining_private_folder_errors():
        agents.KNOWN_AGENTS[name].check_machine()
        config.write_files()
    return config


def prepare_project(folder: Path | None) -> tuple[Path, bool]:
    """Return the folder to work in, and whether a practice project was just built there.

    A folder that has files is left as it is. With no folder, the project goes in a temporary one.
    """
    try:
        if folder is not None:
            folder = folder.expanduser().resolve()
            if folder.exists() and any(folder.iterdir()):
                return folder, False
        project = practice.build(folder)
        practice.save_latest(project)
    except OSError as error:
        message = _("The practice project could not be written: {error}. Choose another folder with --project.")
        raise click.ClickException(message.format(error=error)) from None
    return project.folder, True
