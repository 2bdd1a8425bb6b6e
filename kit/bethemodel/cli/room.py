"""`bethemodel room`: a room, and the kit's agent for it to be the model of."""

import contextlib

import click

import bethemodel
from bethemodel.cli import foreground


@click.command()
@click.argument("task", required=False)
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets phones on your network join, over plain HTTP.")
@click.option("--port", type=click.IntRange(0, 65535), default=8770, help="The room's port. 0 picks a free one.")
@click.option("--poll", is_flag=True, help="Everyone answers each turn. Otherwise each turn goes to one person.")
@click.option("--window", type=click.IntRange(100), help="Have the room summarise when the context nears this size.")
@click.option("--no-browser", is_flag=True, help="Print the projector's address, and do not open it.")
def room(task: str | None, host: str, port: int, poll: bool, window: int | None, no_browser: bool) -> None:
    """Let a whole room be the model. The agent has file tools only, in a throwaway folder.

    Without a TASK, it is given a short errand.
    """
    import openai

    from bethemodel.agent import Agent, Workspace
    from bethemodel.room import FILE_TOOLS, Room, errand

    with contextlib.suppress(KeyboardInterrupt, click.Abort), contextlib.ExitStack() as cleanup:
        try:
            desk = bethemodel.start()
            cleanup.callback(desk.stop)
            opened = Room(desk, host, port)
        except ValueError as error:
            raise click.ClickException(str(error)) from None
        click.echo(f"{opened!r}\nYour own desk: {desk.page_url}")
        if not no_browser:
            foreground.open_in_browser(opened.projector_url)
        click.echo(
            "For a different round, type `relay` or `poll`, and then a task if you like. Ctrl+C closes the room."
        )
        while True:
            typed = click.prompt("\nPress Enter to start a round", default="", show_default=False)
            polling, asked = _round(typed, poll) if typed.strip() else (poll, task)
            drawn = errand.draw()
            workspace = Workspace({} if asked else drawn.files)
            agent = Agent(desk.client(), workspace, tools=FILE_TOOLS, window=window)
            try:
                with opened.poll() if polling else opened.relay():
                    agent.run(asked or drawn.task)
            except openai.APIError as error:
                click.echo(f"The round ended with an error: {error.message}")
            if not asked:
                right = drawn.done(workspace.files())
                click.echo("The sign is right." if right else f"The sign should say {drawn.time}.")
    click.echo("\nThe room has closed.")


def _round(typed: str, poll: bool) -> tuple[bool, str]:
    """Whether to poll, and the task."""
    first, _, rest = typed.strip().partition(" ")
    return (first.lower() == "poll", rest.strip()) if first.lower() in ("poll", "relay") else (poll, typed.strip())
