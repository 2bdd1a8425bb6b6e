"""Showing a user's mistake as one message, with no traceback."""

import contextlib
from collections.abc import Iterator

import click


@contextlib.contextmanager
def explaining_errors() -> Iterator[None]:
    """End the command with a message and status 1 if a file cannot be opened, or a value is wrong."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or str(error)
        raise click.ClickException(f"{error.filename}: {reason}" if error.filename else reason) from None
    except ValueError as error:
        raise click.ClickException(str(error)) from None
