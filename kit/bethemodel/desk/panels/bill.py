"""The bill of a turn's conversation, and the price card that it is worked out from. It is under Inspect."""

from pydantic import BaseModel

from bethemodel.core.turn import InternalTurn
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Action, FormResult, Panel
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.see.views.bill import render_bill
from bethemodel.tokens.charges import reported_charges
from bethemodel.tokens.prices import parse_prices, write_prices


class BillPanel(Action):
    """The bill, with a form for other prices."""

    turn: int

    def perform(self, state: DeskState) -> str:
        bill_html = _render_bill(state, state.turn(self.turn))
        return TEMPLATES.macro("bill.html", "panel", bill_html, write_prices(state.inbox.prices))


class PriceFields(BaseModel):
    """The form for other prices."""

    card: str  # a price card, in TOML


class SetPrices(Action):
    """Give the desk another price card, and show the bill under it."""

    turn: int
    fields: PriceFields

    def perform(self, state: DeskState) -> FormResult:
        turn = state.turn(self.turn)
        try:
            state.inbox.prices = parse_prices(self.fields.card)
        except ValueError as error:
            raise UserError(str(error)) from None
        return {"html": TEMPLATES.macro("bill.html", "bill", _render_bill(state, turn))}


def _render_bill(state: DeskState, last: InternalTurn) -> str:
    """Render the bill of a conversation, up to and including the turn `last`."""
    turns = [turn for turn in state.inbox.turns()[: last.number] if turn.conversation == last.conversation]
    prices = state.inbox.prices
    return render_bill(turns, reported_charges(turns, prices), prices, [turn.number for turn in turns]).html


PANEL = Panel("bill", fragments={"panel": BillPanel}, actions={"prices": SetPrices})
