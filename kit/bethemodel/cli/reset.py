"""`bethemodel reset`: put a lesson's notebook back as it was shipped, or as its course has it."""

from pathlib import Path

import click
from click.core import ParameterSource

from bethemodel.cli.course_option import course_option
from bethemodel.cli.lab import folder_option
from bethemodel.i18n import _
from bethemodel.lessons import copies, course_folder


@click.command()
@click.argument("lesson")
@folder_option
@course_option
def reset(lesson: str, folder: Path, course: Path | None) -> None:
    """Restore LESSON, given by number or name. Your edited copy is kept beside it, and so is your progress."""
    course_notebooks = course_folder.notebooks(course) if course else []
    try:
        source = copies.find(Path(lesson).name, course_notebooks)
        if _is_path(lesson):
            _check_is_copy(Path(lesson).expanduser(), source, folder)
        if course:
            course_folder.refuse_own_folder(course, folder)
        if source in course_notebooks:
            restored = course_folder.restore_lesson(source, folder)
        else:
            restored = {folder / source.name: copies.restore(source, folder)}
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="LESSON") from None
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        message = _("{folder} could not be changed: {reason}. Nothing was lost.")
        raise click.ClickException(message.format(folder=folder, reason=error.strerror)) from None
    for path, edited_copy in restored.items():
        click.echo(_("Restored {file}").format(file=path))
        if edited_copy:
            message = _("Your copy is now {file}. If the lesson is open, choose File > Reload Notebook from Disk.")
            click.echo(message.format(file=edited_copy.name))


def _is_path(lesson: str) -> bool:
    """A bare name is a path too if that file is here, unless --dir says where to look."""
    has_dir_flag = click.get_current_context().get_parameter_source("folder") is ParameterSource.COMMANDLINE
    return Path(lesson).name != lesson or (Path(lesson).is_file() and not has_dir_flag)


def _check_is_copy(path: Path, source: Path, folder: Path) -> None:
    """Refuse a path that is neither the lesson's source nor its copy, since another file would be changed."""
    path = path.with_name(path.name.removesuffix(".ipynb") + ".ipynb")
    if path.resolve() in (source.resolve(), (folder / source.name).resolve()):
        return
    if path.name == source.name:
        message = _("{file} is not in your folder of lessons, {folder}. To restore it, name its folder with --dir.")
    else:
        message = _("{file} is not a lesson's notebook. To restore {name}, give that name.")
    raise LookupError(message.format(file=path.absolute(), folder=folder, name=source.stem))
