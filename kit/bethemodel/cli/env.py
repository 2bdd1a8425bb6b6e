"""`bethemodel env`: the settings for a client that you start yourself."""

import os
from pathlib import Path

import click

from bethemodel.cli import desks
from bethemodel.cli.connect import wire_option
from bethemodel.connect import settings


@click.command()
@click.argument("agent", type=click.Choice(settings.AGENTS), required=False)
@click.option("--shell", type=click.Choice(settings.SHELLS), help="Default: from SHELL, or powershell on Windows.")
@wire_option
@desks.port_option
def env(agent: str | None, shell: str | None, wire: str | None, port: int | None) -> None:
    """Print the settings that point a client at the running desk.

    With no agent, these are the standard variables of OpenAI's and Anthropic's SDKs. To apply them:

    \b
      bash, zsh    eval "$(bethemodel env)"
      fish         bethemodel env --shell fish | source
      PowerShell   bethemodel env --shell powershell | Out-String | Invoke-Expression
      cmd          bethemodel env --shell cmd > desk.cmd && call desk.cmd
    """
    if wire and not agent:
        raise click.UsageError("--wire needs an agent, as in `bethemodel env copilot --wire responses`.")
    try:
        click.echo(settings.script(*desks.choose(port), shell or _usual_shell(), agent, wire), nl=False)
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _usual_shell() -> str:
    name = Path(os.environ.get("SHELL") or ("pwsh" if os.name == "nt" else "bash")).stem
    return {"fish": "fish", "pwsh": "powershell"}.get(name, "bash")
