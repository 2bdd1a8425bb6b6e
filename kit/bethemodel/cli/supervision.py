"""What the `watchdog`, `claims` and `locks` commands share."""

import contextlib
import re
import signal
from collections.abc import Callable, Iterator
from typing import Any

import click

from bethemodel.supervise.times import seconds

TROUBLE, REFUSED, UNKNOWN = 1, 2, 3

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")


class Duration(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return seconds(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


class Refused(click.ClickException):
    exit_code = REFUSED  # click's usual 1 would read as a finding


@contextlib.contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        raise Refused(_printable(str(error))) from None


def say(text: object) -> None:
    click.echo(_printable(str(text)))


def _printable(text: str) -> str:
    """Names and reasons come from files, and must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def see_out(pid: int, wait: Callable[[], int]) -> int:
    """Stay until a command ends, whatever we are told, and give its status as a shell would."""
    import psutil

    def pass_on(number: int, _: object) -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).send_signal(number)

    before = {
        signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None),  # the terminal tells the command itself
        signal.SIGTERM: signal.signal(signal.SIGTERM, pass_on),
    }
    try:
        status = wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 128 - status if status < 0 else status
