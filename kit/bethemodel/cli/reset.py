"""`bethemodel reset`: a lesson as it was."""

from pathlib import Path

import click

from bethemodel.cli.lab import folder_option
from bethemodel.lessons import copies


@click.command()
@click.argument("lesson")
@folder_option
def reset(lesson: str, folder: Path) -> None:
    """Restore LESSON, given by number or name. Your edited copy is kept beside it, and so is your progress."""
    try:
        source = copies.find(lesson)
        kept = copies.restore(source, folder)
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="LESSON") from None
    except OSError as error:
        raise click.ClickException(f"{folder} could not be changed: {error.strerror}. Nothing was lost.") from None
    click.echo(f"Restored {folder / source.name}")
    if kept:
        click.echo(f"Your copy is now {kept.name}. If the lesson is open, choose File > Reload Notebook from Disk.")
