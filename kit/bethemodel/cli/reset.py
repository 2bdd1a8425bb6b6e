"""`bethemodel reset`: put a lesson's notebook back as it was shipped."""

from pathlib import Path

import click

from bethemodel.cli.lab import folder_option
from bethemodel.i18n import _
from bethemodel.lessons import copies


@click.command()
@click.argument("lesson")
@folder_option
def reset(lesson: str, folder: Path) -> None:
    """Restore LESSON, given by number or name. Your edited copy is kept beside it, and so is your progress."""
    try:
        source = copies.find(lesson)
        edited_copy = copies.restore(source, folder)
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="LESSON") from None
    except OSError as error:
        message = _("{folder} could not be changed: {reason}. Nothing was lost.")
        raise click.ClickException(message.format(folder=folder, reason=error.strerror)) from None
    click.echo(_("Restored {file}").format(file=folder / source.name))
    if edited_copy:
        message = _("Your copy is now {file}. If the lesson is open, choose File > Reload Notebook from Disk.")
        click.echo(message.format(file=edited_copy.name))
