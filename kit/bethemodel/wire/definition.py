"""What a wire consists of. Each wire's package fills in one `Wire`."""

from collections.abc import Callable
from dataclasses import dataclass

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.events import ReplyStream


@dataclass(frozen=True)
class CountRoute:
    """A route that counts a request's tokens and asks the model nothing."""

    path: str
    write_response: Callable[[int], Json]


@dataclass(frozen=True, kw_only=True)
class Wire:
    """One API format: its names, its routes, and the functions that read and write its JSON."""

    name: str  # the id in `Request.wire` and in recordings
    title: str  # the provider's name for the API, which is the same in every language

    # Paths are written without /v1.
    path: str  # a POST here asks the model for a reply
    count_route: CountRoute | None = None
    path_roots: tuple[str, ...]  # the first segments of the paths that only this wire has
    client_header: str | None = None  # a header that only this wire's clients send

    # Both parsers raise RequestError for a body that the provider would refuse.
    parse: Callable[[Json], Request]
    parse_context: Callable[[Json], Request]  # needs only what the model is given, as a count of tokens does
    only_warms_cache: Callable[[Request], bool] = lambda request: False  # true if the request wants no reply

    write_request: Callable[[Request], Json]  # call it through `translate.as_body`
    write_response: Callable[[InternalTurn, Reply, Usage], Json]
    write_error: Callable[[Failure], Json]
    new_stream: Callable[[InternalTurn], ReplyStream]

    # Given a request's tokens and the window. It uses the provider's own words and code, because agents match those
    # to decide when to compact.
    context_too_long: Callable[[int, int], Failure]
