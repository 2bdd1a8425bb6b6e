"""`bethemodel replay` and `bethemodel export`: a recording, without a notebook."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import click

import bethemodel
from bethemodel._system.programs import resolve_executable
from bethemodel.cli import foreground
from bethemodel.connect import settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_FILE)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: FILE, ending in .html.")
def export(file: Path, output: Path | None) -> None:
    """Turn a recording into one HTML page."""
    from bethemodel.recording import files

    output = output or file.with_suffix(".html")
    with explained():
        if output.exists() and output.samefile(file):
            raise click.UsageError("The page would replace the recording. Name another file with --output.")
        turns, damage = files.read(file)
        files.export([turn.public for turn in turns], output)
    if damage:
        click.echo(damage, err=True)
    click.echo(f"Wrote {output}. It holds the agent's prompt and code, so read it before you share it.")


@click.command()
@click.argument("file", type=_FILE)
@click.argument("command", nargs=-1)
@click.option("--ignore", multiple=True, metavar="REGEX", help="Text that may differ, such as a date. Repeatable.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: a free one with COMMAND, or else as for `serve`.")
def replay(file: Path, command: tuple[str, ...], ignore: tuple[str, ...], port: int | None) -> None:
    """Answer an agent's requests from a recording. Exits with 1 if they differ, or if turns are left unused.

    With a COMMAND, run it with OpenAI's and Anthropic's variables set. Otherwise, serve until Ctrl+C.

    \b
      bethemodel replay tides.jsonl -- python my_agent.py
    """
    from bethemodel import recording

    status = 0
    with explained(), contextlib.ExitStack() as cleanup:
        desk = bethemodel.start(0 if command and port is None else port)
        cleanup.callback(desk.stop)
        with recording.replay(desk, file, ignore=ignore):
            if command:
                status = subprocess.call(resolve_executable(command), env=os.environ | _variables(desk))
            else:
                _serve(desk)
    click.echo("Every request matched the recording.", err=True)
    raise SystemExit(status)


def _variables(desk: "bethemodel.Desk") -> dict[str, str]:
    unproxied = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]))
    return {
        **settings.standard_variables(desk.base_url, desk.api_key).variables,
        "NO_PROXY": unproxied,
        "no_proxy": unproxied,
    }


def _serve(desk: "bethemodel.Desk") -> None:
    foreground.stop_as_on_ctrl_c()
    with contextlib.suppress(KeyboardInterrupt):
        for remark in desk.state.remarks:
            click.echo(remark)
        click.echo(f"Replaying at {desk.base_url}\nWatch it at  {desk.page_url}")
        click.echo("`bethemodel env` prints the settings for your agent. Press Ctrl+C to stop and see the result.")
        foreground.wait_until_stopped()


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Show what is wrong with a user's file or pattern as one message, with no traceback."""
    try:
        yield
    except OSError as error:
        raise click.ClickException(
            ": ".join(map(str, filter(None, [error.filename, error.strerror or error])))
        ) from None
    except re.error as error:
        raise click.BadParameter(
            f"{error.pattern!r} is not a regular expression: {error}.", param_hint="--ignore"
        ) from None
    except (ValueError, AssertionError) as error:
        raise click.ClickException(str(error)) from None
