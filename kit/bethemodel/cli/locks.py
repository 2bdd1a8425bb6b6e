"""`bethemodel locks`: who has what, and running a command under a lock."""

import contextlib
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import click

from bethemodel._system.programs import resolve_executable
from bethemodel.cli.supervision import Duration, json_option, refusing, say, see_out

BUSY = 75  # the usual status for "try again later"

_folder = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the locks are kept. Default: one folder for all of this user's programs.",
)


@click.group()
def locks() -> None:
    """Named locks that are freed when their holder dies."""


@locks.command("list")
@_folder
@json_option
def show(folder: Path | None, as_json: bool) -> None:
    """Show who has each lock."""
    from bethemodel.supervise.locks import holders

    if folder and not folder.is_dir():
        raise click.BadParameter(f"There is no folder {folder}.", param_hint="--dir")
    with refusing():
        found = holders(folder)
    if as_json:
        click.echo(json.dumps({"format": 1, "locks": [asdict(holder) for holder in found]}))
    else:
        say("\n".join(map(str, found)) or "No lock is held.")


@locks.command()
@click.argument("name")
@click.argument("command", nargs=-1, required=True)
@click.option("--who", help="What others see as the holder. Default: the program's name.")
@click.option("--timeout", type=Duration(), help="Give up after this long, with status 75. Default: wait for ever.")
@_folder
def run(name: str, command: tuple[str, ...], who: str | None, timeout: float | None, folder: Path | None) -> None:
    """Run COMMAND while holding the lock NAME, and exit with its status. Put -- before COMMAND."""
    from bethemodel.supervise.locks import Busy, grip

    who = who or Path(command[0]).name
    with refusing(), contextlib.ExitStack() as stack:
        for patience in (0, timeout):
            try:
                held = stack.enter_context(grip(name, who, patience, folder))
                break
            except Busy as busy:
                click.echo(f"{busy} {'Gave up.' if patience == timeout else 'Waiting.'}", err=True)
                if patience == timeout:
                    sys.exit(BUSY)
        # The command shares the lock, so that killing this process alone cannot let a second command in beside it.
        process = subprocess.Popen(
            resolve_executable(command), pass_fds=() if sys.platform == "win32" else (held.descriptor,)
        )

        def wait() -> int:
            with contextlib.suppress(OSError):  # the note is a courtesy, and no reason to let go
                held.hand_to(process.pid)
            return process.wait()

        sys.exit(see_out(process.pid, wait))
