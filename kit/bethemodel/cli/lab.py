"""`bethemodel lab` and `bethemodel copy`: copy the lessons to the learner's folder, and open them in JupyterLab."""

import os
import sys
from pathlib import Path

import click

from bethemodel.cli.foreground import has_screen
from bethemodel.i18n import N_, _
from bethemodel.lessons import copies

# These settings open lesson 1, and turn off whatever would use the network.
# An instructor's JupyterHub config imports this name, so it must not change.
SETTINGS = Path(__file__).with_name("jupyter")

folder_option = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="~/bethemodel-lessons",
    envvar="BETHEMODEL_DIR",
    show_default=True,
    callback=lambda context, option, path: path.expanduser().absolute(),
    help=N_("Your folder of lessons. Notebooks that are already there are never overwritten."),
)


@click.command(context_settings={"ignore_unknown_options": True})
@folder_option
@click.argument("jupyter_flags", nargs=-1, type=click.UNPROCESSED)
def lab(folder: Path, jupyter_flags: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab. Other flags, such as --port, go to Jupyter."""
    _copy_lessons(folder)
    click.echo(_("Press Ctrl+C twice to stop."))
    flags = _with_default_flags(jupyter_flags, folder)
    os.environ["BETHEMODEL_DIR"] = str(folder)  # for progress, and for `bethemodel reset` in Lab's terminals
    _prepend_to_search_path("JUPYTER_CONFIG_PATH", SETTINGS)
    _prepend_to_search_path("PATH", Path(sys.executable).parent)  # so that Lab's terminals find this command

    from jupyterlab.labapp import LabApp  # here, so that --help does not wait for it

    server = LabApp.initialize_server(flags)  # type: ignore[no-untyped-call]
    os.chdir(server.root_dir)  # where terminals start; not sooner, since a flag may name a relative path
    server.start()


@click.command()
@folder_option
def copy(folder: Path) -> None:
    """Copy the lessons that your folder lacks, and open nothing. For a Jupyter that is started another way."""
    _copy_lessons(folder)


def _copy_lessons(folder: Path) -> None:
    try:
        copied = copies.copy_missing(folder)
    except OSError as error:
        message = _("The lessons could not be copied to {folder}: {reason}. Choose another folder with --dir.")
        raise click.ClickException(message.format(folder=folder, reason=error.strerror)) from None
    click.echo(_("Your lessons are in {folder} ({count} new).").format(folder=folder, count=len(copied)))


def _with_default_flags(users_flags: tuple[str, ...], folder: Path) -> list[str]:
    """Return the user's flags for Jupyter, and ours for each setting that they did not choose."""
    given = {flag.split("=")[0] for flag in users_flags}
    flags = list(users_flags)
    if given.isdisjoint(["--notebook-dir", "--ServerApp.root_dir"]):
        flags.append(f"--ServerApp.root_dir={folder}")
    if not has_screen() and given.isdisjoint(["--no-browser", "--browser", "--ServerApp.open_browser"]):
        click.echo(_("There is no browser to open here. Use the address below."))
        flags.append("--no-browser")
    if os.name == "posix" and "--ServerApp.terminado_settings" not in given:
        # Jupyter may otherwise start a login shell, which resets PATH and so loses this command.
        terminal_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
        flags.append(f"--ServerApp.terminado_settings={terminal_settings}")
    return flags


def _prepend_to_search_path(variable: str, folder: Path) -> None:
    current = os.environ.get(variable)
    os.environ[variable] = f"{folder}{os.pathsep}{current}" if current else str(folder)
