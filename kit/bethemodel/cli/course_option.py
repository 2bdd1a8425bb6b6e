"""`--course`, which several commands share."""

from pathlib import Path

import click

from bethemodel.i18n import N_, _
from bethemodel.lessons import copies


def is_kits_own(course: Path) -> bool:
    """Say whether this is the folder of the shipped lessons, which is laid out as a course is."""
    return (course / "notebooks").resolve() == copies.shipped("notebooks").resolve()


def _existing_course(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is None:
        return None
    course = path.expanduser().absolute()
    if not course.is_dir():
        raise click.BadParameter(_("There is no folder {folder}.").format(folder=course))
    if not (course / "notebooks").is_dir() and not (course / "slides").is_dir():
        message = _(
            "{folder} is not a course, which has a folder called notebooks or slides. "
            "If it holds lessons that are ready to open, give it to --dir."
        )
        raise click.BadParameter(message.format(folder=course))
    return None if is_kits_own(course) else course


course_option = click.option(
    "--course",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="BETHEMODEL_COURSE",
    callback=_existing_course,
    help=N_("A course of your own, or your instructor's, to add to the kit's lessons."),
)
