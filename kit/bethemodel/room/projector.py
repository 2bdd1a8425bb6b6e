"""What the whole room watches, and the instructor's buttons on it."""

import functools

from bethemodel.core.json_text import Json
from bethemodel.room.dealer import Dealer
from bethemodel.room.resources import TEMPLATES
from bethemodel.room.spread import spread

_LATEST_TURNS = 14


def perform(dealer: Dealer, join_url: str, warning: str, message: Json) -> str:
    """Press a button, if the message names one, and draw the room as it then is."""
    if isinstance(number := message.get("turn"), int):
        match message.get("action"):
            case "skip":
                dealer.skip(number)
            case "reveal":
                dealer.reveal(number)
            case "commonest" | "draw" as how:
                dealer.settle(number, draw=how == "draw")
    with dealer.lock:
        deals = list(dealer.deals.values())
        waiting = [deal for deal in deals if dealer.mode and deal.turn.state == "waiting"]
        ended = [deal for deal in deals if deal.sent is not None]
        shown = deals[-_LATEST_TURNS:]
        return TEMPLATES.render(
            "projector.html",
            join_url=join_url,
            qr=_qr(join_url),
            warning=warning,
            mode=dealer.mode,
            seats=dealer.present(),
            waiting=waiting,
            last=ended[-1] if ended else None,
            holders=dealer.holders,
            spread=lambda deal: spread(list(deal.votes.values())),
            deals=shown,
            tallest=max((deal.turn.tokens.total for deal in shown), default=1),
        )


@functools.lru_cache(1)
def _qr(url: str) -> str:
    import segno

    return segno.make(url, error="l").svg_data_uri(light="#fff", border=3, omitsize=True)
