"""Showing a user's mistake as one message, with no traceback, and printing text that others wrote."""

import contextlib
from collections.abc import Iterator

import click

from bethemodel._system.terminal import terminal_safe


def echo_escaped(text: str, *, err: bool = False) -> None:
    """Print text from a file or a request. Its control characters are escaped, since they could steer a terminal."""
    click.echo(terminal_safe(text), err=err)


@contextlib.contextmanager
def explaining_errors() -> Iterator[None]:
    """End the command with a message and status 1 if a file cannot be opened, or a value is wrong."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or str(error)
        raise click.ClickException(terminal_safe(f"{error.filename}: {reason}" if error.filename else reason)) from None
    except ValueError as error:
        raise click.ClickException(terminal_safe(str(error))) from None
