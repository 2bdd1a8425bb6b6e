"""`bethemodel claims`: filing claims, and finding out which are true."""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from bethemodel._system.text_files import read_text
from bethemodel.cli.supervision import TROUBLE, UNKNOWN, Duration, Refused, json_option, refusing, say

if TYPE_CHECKING:
    from bethemodel.supervise.claims import Ledger, Report

_FILE = click.Path(dir_okay=False, path_type=Path)
_ledger = click.option("--ledger", "path", type=_FILE, default="claims.jsonl", help="Default: claims.jsonl.")


@click.group()
def claims() -> None:
    """A ledger of claims, each with a check that could refute it.

    Exit status: 0 all true, 1 one is false, 2 refused, 3 none is false but one is unchecked.
    """


@claims.command()
@click.argument("text")
@click.argument("command", nargs=-1)
@click.option("--file", help="Check that this path exists. It is relative to the ledger's folder.")
@click.option("--contains", help="With --file: check that the file contains this text.")
@click.option("--absent", is_flag=True, help="With --file: check that the file, or the text, is not there.")
@click.option("--sqlite", help="Check this database, with --query and --equals.")
@click.option("--query", help="A SELECT that gives one value.")
@click.option("--equals", help="The value that the query should give.")
@click.option("--timeout", type=Duration(), help="COMMAND's time limit. Default: 30s.")
@click.option("--by", default="", help="Who makes the claim.")
@_ledger
def add(text: str, by: str, path: Path, **options: Any) -> None:
    """File the claim TEXT with one check: --file, --sqlite, or a COMMAND after -- that exits with 1 if it is false."""
    from bethemodel.supervise.checks import Check, Command, File, Query, Text
    from bethemodel.supervise.claims import Ledger

    given = {key for key, value in options.items() if value is not None and value is not False and value != ()}
    check: Check | None = None
    with refusing():
        if given - {"absent"} == {"file"}:
            check = File(options["file"], options["absent"])
        elif given - {"absent"} == {"file", "contains"}:
            check = Text(options["file"], options["contains"], options["absent"])
        elif given == {"sqlite", "query", "equals"}:
            check = Query(options["sqlite"], options["query"], options["equals"])
        elif given - {"timeout"} == {"command"}:
            check = Command(options["command"], options["timeout"] if "timeout" in given else Command.timeout)
        elif given:
            raise Refused("Give one whole check: --file [--contains], --sqlite --query --equals, or -- COMMAND.")
        claim = Ledger(path).add(text, check, by=by)
    say(f"Filed claim {claim.id} in {path.absolute()}. It is unchecked.")


@claims.command()
@click.argument("only", metavar="[ID]...", nargs=-1, type=int)
@click.option(
    "--in",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run the checks in this folder, and record nothing.",
)
@click.option("--no-commands", is_flag=True, help="Run no program that the ledger names, as for a stranger's ledger.")
@_ledger
@json_option
def check(only: tuple[int, ...], folder: Path | None, no_commands: bool, path: Path, as_json: bool) -> None:
    """Run the checks now: all of them, or those of each ID."""
    with refusing():
        found = _existing(path).check(folder, only=only, commands=not no_commands)
    _tell(found, path, as_json, only)


@claims.command()
@_ledger
@json_option
def report(path: Path, as_json: bool) -> None:
    """Show the verdicts that were last recorded. Nothing is run."""
    with refusing():
        found = _existing(path).report()
    _tell(found, path, as_json)


@claims.command()
@click.argument("records", type=_FILE)
@click.option("--sqlite", type=_FILE, required=True, help="The database that holds the facts.")
@click.option("--query", required=True, help="A SELECT that gives two columns: key and value.")
@json_option
def reconcile(records: Path, sqlite: Path, query: str, as_json: bool) -> None:
    """Compare RECORDS, a JSON object of keys and values, with what a database holds."""
    from bethemodel.supervise import claims, database

    with refusing():
        try:
            recorded = json.loads(read_text(records))
        except json.JSONDecodeError as error:
            raise Refused(f"{records}, line {error.lineno}: this is not JSON. {error.msg}.") from None
    if not recorded or not isinstance(recorded, dict):
        raise Refused(f'{records} must hold a JSON object with records in it, such as {{"post-1": "published"}}.')
    try:
        with database.reading(sqlite) as connection:
            cursor = connection.execute(query)
            if len(cursor.description or ()) != 2:
                raise Refused("The query must give two columns: key and value.")
            values: dict[str, list[object]] = {}
            for key, value in cursor:
                values.setdefault(str(key), []).append(value)
        # A key with two rows shows as a list, and so differs: done twice is not done once.
        found = claims.reconcile(recorded, {key: each[0] if len(each) == 1 else each for key, each in values.items()})
    except ValueError as error:
        found = [claims.Comparison(key, "could not tell", value, None, str(error)) for key, value in recorded.items()]
    if as_json:
        click.echo(json.dumps({"format": 1, "records": [asdict(each) for each in found]}, default=repr))
    else:
        say("\n".join(f"{each.state:<14}  {each.key}: {each.reason}" for each in found))
    states = {each.state for each in found}
    sys.exit(TROUBLE if "differs" in states else UNKNOWN if "could not tell" in states else 0)


def _existing(path: Path) -> "Ledger":
    from bethemodel.supervise.claims import Ledger

    if not path.exists():
        raise Refused(f"There is no ledger at {path.absolute()}. Start one with `bethemodel claims add`.")
    return Ledger(path)


def _tell(found: "Report", path: Path, as_json: bool, only: tuple[int, ...] = ()) -> NoReturn:
    if as_json:
        summary = {name: getattr(found, name) for name in ("accuracy", "share_checked", "bounds")}
        counts = {verdict: found.count(verdict) for verdict in ("true", "false", "unchecked")}
        click.echo(json.dumps({"format": 1, "ledger": str(path.absolute())} | counts | summary | asdict(found)))
    else:
        say(f"Ledger: {path.absolute()}\n{found}")
        if times := [claim.checked for claim in found.claims if claim.checked]:
            say(f"The oldest verdict is from {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(min(times)))}.")
    verdicts = {claim.verdict for claim in found.claims if not only or claim.id in only}
    sys.exit(TROUBLE if "false" in verdicts else 0 if verdicts == {"true"} else UNKNOWN)
