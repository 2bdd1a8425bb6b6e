"""`bethemodel lab`: the lessons, in JupyterLab."""

import os
import sys
from pathlib import Path

import click

from bethemodel.cli.foreground import has_screen
from bethemodel.lessons import copies

SETTINGS = Path(__file__).with_name("jupyter")  # opens lesson 1, and turns off whatever would use the network

folder_option = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="~/bethemodel-lessons",
    envvar="BETHEMODEL_DIR",
    show_default=True,
    callback=lambda context, option, path: path.expanduser().absolute(),
    help="Your folder of lessons. Notebooks that are already there are never overwritten.",
)


@click.command(context_settings={"ignore_unknown_options": True})
@folder_option
@click.argument("jupyter_flags", nargs=-1, type=click.UNPROCESSED)
def lab(folder: Path, jupyter_flags: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab. Other flags, such as --port, go to Jupyter."""
    _copy(folder)
    click.echo("Press Ctrl+C twice to stop.")
    flags = list(jupyter_flags)
    if not _given(flags, "--notebook-dir", "--ServerApp.root_dir"):
        flags.append(f"--ServerApp.root_dir={folder}")
    if not has_screen() and not _given(flags, "--no-browser", "--browser", "--ServerApp.open_browser"):
        click.echo("There is no browser to open here. Use the address below.")
        flags.append("--no-browser")
    if os.name == "posix" and not _given(flags, "--ServerApp.terminado_settings"):
        # Jupyter may otherwise start a login shell, which resets PATH and so loses this command.
        flags.append(f"--ServerApp.terminado_settings={ {'shell_command': [os.environ.get('SHELL') or 'sh']} }")
    os.environ["BETHEMODEL_DIR"] = str(folder)  # for progress, and for `bethemodel reset` in Lab's terminals
    _prepend("JUPYTER_CONFIG_PATH", SETTINGS)
    _prepend("PATH", Path(sys.executable).parent)  # so that Lab's terminals find this command

    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(flags)  # type: ignore[no-untyped-call]
    os.chdir(server.root_dir)  # where terminals start; not sooner, since a flag may name a relative path
    server.start()


@click.command()
@folder_option
def copy(folder: Path) -> None:
    """Copy the lessons that your folder lacks, and open nothing. For a Jupyter that is started another way."""
    _copy(folder)


def _copy(folder: Path) -> None:
    try:
        copied = copies.copy_missing(folder)
    except OSError as error:
        message = f"The lessons could not be copied to {folder}: {error.strerror}. Choose another folder with --dir."
        raise click.ClickException(message) from None
    click.echo(f"Your lessons are in {folder} ({len(copied)} new).")


def _given(flags: list[str], *names: str) -> bool:
    return any(flag.partition("=")[0] in names for flag in flags)


def _prepend(variable: str, path: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(path), os.environ.get(variable)]))
