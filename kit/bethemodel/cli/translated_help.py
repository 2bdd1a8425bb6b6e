"""Showing each command's help in the user's language.

click reads docstrings and `help=` on import, when nothing may be translated yet. So a command is translated when it is
looked up, and a copy is changed, which leaves the English as the key for the next time.
"""

import copy
import inspect

import click

from bethemodel.i18n import _


class TranslatingGroup(click.Group):
    """A group that translates its own help, and that of every command below it."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Return a translated copy of the command with this name, if there is one."""
        command = super().get_command(ctx, cmd_name)
        return None if command is None else _translated_command(command)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the group's own help, translated."""
        click.Group.format_help(_translated_command(self), ctx, formatter)


def _translated_command(original: click.Command) -> click.Command:
    command = copy.copy(original)
    command.help = _(inspect.cleandoc(original.help or ""))  # the catalogue has a docstring without its indent
    command.params = [_translated_parameter(parameter) for parameter in original.params]
    if isinstance(command, click.Group) and not isinstance(command, TranslatingGroup):
        command.commands = {name: _translated_command(below) for name, below in command.commands.items()}
    return command


def _translated_parameter(original: click.Parameter) -> click.Parameter:
    parameter = copy.copy(original)
    if isinstance(parameter, click.Option) and parameter.help:
        parameter.help = _(parameter.help)
    return parameter
