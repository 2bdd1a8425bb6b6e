"""The bill of a turn's conversation, and the price card that it is drawn under."""

from bethemodel.core.jsontext import Json
from bethemodel.core.turn import Turn
from bethemodel.desk.draft import Mistake
from bethemodel.desk.render import macro
from bethemodel.desk.state import DeskState
from bethemodel.see.bill import draw
from bethemodel.tokens.charges import as_reported
from bethemodel.tokens.prices import parse_prices, write_prices


def _panel(state: DeskState, turn: int) -> str:
    return macro("bill.html", "panel", _drawn(state, state.turn(turn)), write_prices(state.inbox.prices))


def _prices(state: DeskState, message: Json) -> Json:
    turn = state.turn(message.get("turn"))
    try:
        state.inbox.prices = parse_prices(str(message["fields"]["card"]))
    except ValueError as error:
        raise Mistake(str(error)) from None
    return {"html": macro("bill.html", "priced", _drawn(state, turn))}


def _drawn(state: DeskState, last: Turn) -> str:
    turns = [turn for turn in state.inbox.turns()[: last.number] if turn.conversation == last.conversation]
    prices = state.inbox.prices
    return draw(turns, as_reported(turns, prices), prices, [turn.number for turn in turns]).html


FRAGMENTS = {"panel": _panel}
ACTIONS = {"prices": _prices}
