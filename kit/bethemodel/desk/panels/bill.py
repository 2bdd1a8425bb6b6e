"""The bill of a turn's conversation, and the price card that it is drawn under."""

from bethemodel.core.json_text import Json
from bethemodel.core.turn import InternalTurn
from bethemodel.desk.draft import UserError
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.see.views.bill import draw_bill
from bethemodel.tokens.charges import as_reported
from bethemodel.tokens.prices import parse_prices, write_prices


def _panel(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("bill.html", "panel", _drawn(state, state.turn(turn)), write_prices(state.inbox.prices))


def _prices(state: DeskState, message: Json) -> Json:
    turn = state.turn(message.get("turn"))
    try:
        state.inbox.prices = parse_prices(str(message["fields"]["card"]))
    except ValueError as error:
        raise UserError(str(error)) from None
    return {"html": TEMPLATES.macro("bill.html", "priced", _drawn(state, turn))}


def _drawn(state: DeskState, last: InternalTurn) -> str:
    turns = [turn for turn in state.inbox.turns()[: last.number] if turn.conversation == last.conversation]
    prices = state.inbox.prices
    return draw_bill(turns, as_reported(turns, prices), prices, [turn.number for turn in turns]).html


FRAGMENTS = {"panel": _panel}
ACTIONS = {"prices": _prices}
