"""`bethemodel watchdog`: how each job is doing."""

import contextlib
import json
import signal
import sys
import time
from dataclasses import asdict
from pathlib import Path

import click

from bethemodel.cli.supervision import TROUBLE, UNKNOWN, Duration, Refused, json_option, refusing, say, see_out

_HELP = "The TOML file that lists the jobs. Default: watchdog.toml."
_DEFAULT = Path("watchdog.toml")


@click.group(invoke_without_command=True)
@click.option("-c", "--config", type=click.Path(path_type=Path), default=_DEFAULT, help=_HELP)
@click.option("--every", type=Duration(), help="Look again at this interval, such as 30s, and print what changes.")
@click.option("--until-trouble", is_flag=True, help="With --every: stop at trouble or doubt, or when all finish.")
@json_option
@click.pass_context
def watchdog(context: click.Context, config: Path, every: float | None, until_trouble: bool, as_json: bool) -> None:
    """Report each job's process and progress. It never kills anything.

    Exit status: 0 all is well, 1 a job has stalled or crashed, 2 the config is missing or wrong, 3 a job is unknown.
    """
    if context.invoked_subcommand:
        context.obj = config
        return
    from bethemodel.supervise.watchdog import examine, read_jobs

    if every == 0 or (until_trouble and every is None):
        raise click.UsageError("Give --every an interval above zero, such as --every 30s.")
    with refusing():
        jobs = read_jobs(config := config.absolute())
    if not as_json:
        say(f"Config: {config}")
    if every:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    status, told = UNKNOWN, dict[str, tuple[str, ...]]()
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            findings = [examine(job) for job in jobs]
            verdicts = {finding.verdict for finding in findings}
            status = TROUBLE if verdicts & {"stalled", "crashed"} else UNKNOWN if "unknown" in verdicts else 0
            if as_json:
                head = {"format": 1, "config": str(config), "time": time.time(), "exit": status}
                click.echo(json.dumps(head | {"jobs": [asdict(finding) for finding in findings]}))
            else:
                for finding in findings:
                    if told.get(finding.name) != (news := (finding.verdict, finding.progress.state)):
                        told[finding.name] = news
                        say(f"{time.strftime('%Y-%m-%d %H:%M:%S ') if every else ''}{finding}")
            if every is None or (until_trouble and (status or verdicts == {"finished"})):
                break
            time.sleep(every)
    sys.exit(status)


@watchdog.command()
@click.option("-c", "--config", type=click.Path(path_type=Path), help=_HELP)
@click.argument("name")
@click.argument("command", nargs=-1, required=True)
@click.pass_obj
def run(inherited: Path, config: Path | None, name: str, command: tuple[str, ...]) -> None:
    """Run COMMAND as the job NAME, and record which process it is and how it ends. Put -- before COMMAND."""
    from bethemodel.supervise import jobs
    from bethemodel.supervise.watchdog import read_jobs

    path = (config or inherited).absolute()
    with refusing():
        records = {job.name: job.record for job in read_jobs(path)}
        if name not in records:
            raise Refused(f"{path} has no job {name!r}. It has {', '.join(map(repr, records))}.")
        click.echo(f"Config: {path}", err=True)
        started = jobs.start(records[name], command)
    sys.exit(see_out(started.pid, started.wait))
