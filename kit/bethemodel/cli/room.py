"""`bethemodel room`: open a room, and run the kit's agent with that room as its model.

The room and the agent are imported when the command runs, so that --help does not wait for them.
"""

import contextlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

import bethemodel
from bethemodel.cli import foreground
from bethemodel.cli.errors import echo_escaped, explaining_errors
from bethemodel.i18n import N_, _

if TYPE_CHECKING:
    from bethemodel.room import Room


@dataclass(frozen=True)
class Round:
    """One run of the agent. In a poll everyone answers each turn. With no task, the agent gets a random errand."""

    is_poll: bool
    task: str | None


@click.command()
@click.argument("task", required=False)
@click.option("--host", default="127.0.0.1", help=N_("0.0.0.0 lets phones on your network join, over plain HTTP."))
@click.option("--port", type=click.IntRange(0, 65535), default=8770, help=N_("The room's port. 0 picks a free one."))
@click.option("--poll", is_flag=True, help=N_("Everyone answers each turn. Otherwise each turn goes to one person."))
@click.option(
    "--window", type=click.IntRange(100), help=N_("Have the room summarise when the context nears this size.")
)
@click.option("--no-browser", is_flag=True, help=N_("Print the projector's address, and do not open it."))
def room(task: str | None, host: str, port: int, poll: bool, window: int | None, no_browser: bool) -> None:
    """Let a whole room be the model. The agent has file tools only, in a throwaway folder.

    Without a TASK, it is given a short errand.
    """
    from bethemodel.room import Room

    with contextlib.suppress(KeyboardInterrupt, click.Abort), contextlib.ExitStack() as cleanup:
        with explaining_errors():
            desk = bethemodel.start()
            cleanup.callback(desk.stop)
            open_room = Room(desk, host, port)
        click.echo(repr(open_room))
        click.echo(_("Your own desk: {url}").format(url=desk.page_url))
        if not no_browser:
            foreground.open_in_browser(open_room.projector_url)
        click.echo(
            _("For a different round, type `relay` or `poll`, and then a task if you like. Ctrl+C closes the room.")
        )
        while True:
            typed = click.prompt("\n" + _("Press Enter to start a round"), default="", show_default=False)
            _play_round(desk, open_room, _parse_round(typed, default=Round(poll, task)), window)
    click.echo("\n" + _("The room has closed."))


def _parse_round(typed: str, default: Round) -> Round:
    """Read what the instructor typed: `poll` or `relay`, a task, both, or nothing."""
    typed = typed.strip()
    if not typed:
        return default
    first_word, _space, rest = typed.partition(" ")
    mode = first_word.lower()
    if mode in ("poll", "relay"):
        return Round(is_poll=mode == "poll", task=rest.strip())
    return Round(default.is_poll, task=typed)


def _play_round(desk: "bethemodel.Desk", open_room: "Room", this_round: Round, window: int | None) -> None:
    """Run the agent once, in a new workspace. After an errand, say whether the room got it right."""
    import openai

    from bethemodel.agent import Agent, Workspace
    from bethemodel.room import FILE_TOOLS, errand

    random_errand = errand.draw()
    workspace = Workspace({} if this_round.task else random_errand.files)
    agent = Agent(desk.client(), workspace, tools=FILE_TOOLS, window=window)
    try:
        with open_room.poll() if this_round.is_poll else open_room.relay():
            agent.run(this_round.task or random_errand.task)
    except openai.APIError as error:
        echo_escaped(_("The round ended with an error: {message}").format(message=error.message))
    if this_round.task:
        return
    if random_errand.done(workspace.files()):
        click.echo(_("The sign is right."))
    else:
        click.echo(_("The sign should say {time}.").format(time=random_errand.time))
