"""A shop with one billing ticket, and the tools that work on it. It does not know who calls them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from bethemodel.agent import Tool, ToolError, Workspace
from bethemodel.agent.results import TESTS_FAILED, TESTS_PASSED
from bethemodel.i18n import N_, _, translated_docstring
from bethemodel.lessons.compaction.ids import read_id

TICKET_FILE = "ticket.txt"

_TICKET = N_("""\
Order {order} was charged twice, and VAT is wrong.
1. Refund order {order}.
2. Switch to a rate table that passes the tests. Try {table}.
3. Close this ticket with the refund's receipt.""")

_ORDER_COUNT = 14
_VAT_PERCENT = 20
_TESTED_PRICES_PENCE = {"tea": 450, "kettle": 2900, "mug": 875}


@dataclass(frozen=True)
class Refund:
    """One payment from the bank to a customer."""

    order: str
    receipt: str


@dataclass
class Shop:
    """The shop's orders, rate tables and bank.

    Its workspace holds what can be looked up again. The bank and the rate tables are not in it, so what a tool said
    about them exists only in the conversation.
    """

    order: str  # the ticket's
    other_order: str  # also charged twice, which only the log shows
    correct_orders: list[str]
    customers: dict[str, str]  # by order. Only the log shows these, too
    old_table: str  # the dead end: the ticket suggests it, and it fails the tests
    future_table: str  # next year's, which fails them too
    right_table: str
    unused_receipts: Iterator[str]
    refunds: list[Refund] = field(default_factory=list)
    tried_tables: list[str] = field(default_factory=list)
    closed: bool = False

    def __post_init__(self) -> None:
        ticket = _(_TICKET).format(order=self.order, table=self.old_table)
        self.workspace = Workspace({TICKET_FILE: ticket, "billing.cfg": "table = none\n"})

    @property
    def cancelled_order(self) -> str:
        """The order that the user's next job is about. Nothing in the conversation sets it apart from the others."""
        return self.correct_orders[0]

    def tools(self) -> list[Tool]:
        """Return the tools that the shop's agent offers to the model."""
        return [Tool(self.read_file), Tool(self.refund), Tool(self.switch_table), Tool(self.close_ticket, final=True)]

    def receipts_for(self, order: str) -> list[str]:
        """Return the receipt of each refund of an order, oldest first."""
        return [refund.receipt for refund in self.refunds if refund.order == order]

    @translated_docstring
    def read_file(self, path: Annotated[str, N_("The file's name, with its extension.")]) -> str:
        """Read a text file in the project."""
        return self.workspace.read_file(path.strip())

    @translated_docstring
    def refund(self, order: Annotated[str, N_("The order's id, which is N and four digits.")]) -> str:
        """Have the bank pay an order's amount back to the customer. Returns a receipt."""
        order = read_id(order)
        if order not in self.customers:
            raise ToolError(_("There is no order {order}.").format(order=order))
        refund = Refund(order, next(self.unused_receipts))
        self.refunds.append(refund)
        return describe_refund(refund)

    @translated_docstring
    def switch_table(self, table: Annotated[str, N_("The table's id, which is T and three digits.")]) -> str:
        """Put one of Finance's VAT rate tables in billing.cfg, and run the tests."""
        table = read_id(table)
        rates = {self.old_table: _VAT_PERCENT - 5, self.future_table: _VAT_PERCENT + 2, self.right_table: _VAT_PERCENT}
        if table not in rates:
            raise ToolError(_("There is no table {table}.").format(table=table))
        self.tried_tables.append(table)
        self.workspace.write_file("billing.cfg", f"table = {table}\n")
        return _test_report(rates[table])

    @translated_docstring
    def close_ticket(self, receipt: Annotated[str, N_("The receipt's id, which is R and four digits.")]) -> str:
        """Close the ticket, giving the receipt of its refund. This ends the job."""
        if read_id(receipt) not in self.receipts_for(self.order):
            raise ToolError(_("That is not the receipt of this ticket's refund."))
        if self.tried_tables[-1:] != [self.right_table]:
            raise ToolError(_("The tests do not pass yet."))
        self.closed = True
        return _("The ticket is closed.")


def new_shop(rng: random.Random) -> Shop:
    """Draw a shop's ids. Orders start with N, customers with C, rate tables with T and receipts with R."""
    orders = [f"N{number}" for number in rng.sample(range(1000, 10000), _ORDER_COUNT)]
    customer_ids = [f"C{number}" for number in rng.sample(range(100, 1000), _ORDER_COUNT)]
    customers = dict(zip(orders, customer_ids, strict=True))
    order, other_order, *correct_orders = orders
    old_table, future_table, right_table = (f"T{number}" for number in rng.sample(range(100, 1000), 3))
    first = rng.randrange(1000, 9000)
    # Steps of 617 reach each number once, and one receipt does not give the next away.
    receipts = (f"R{1000 + (first + 617 * step) % 9000}" for step in range(9000))
    return Shop(order, other_order, correct_orders, customers, old_table, future_table, right_table, receipts)


def describe_refund(refund: Refund) -> str:
    """Return the bank's words for a refund."""
    return _("Refunded {order}. Receipt {receipt}.").format(order=refund.order, receipt=refund.receipt)


def _test_report(vat_percent: int) -> str:
    """Return what the shop's tests say when its table has this rate."""
    failures = []
    for product, price in _TESTED_PRICES_PENCE.items():
        charged = price * vat_percent // 100
        expected = price * _VAT_PERCENT // 100
        if charged != expected:
            problem = _("VAT is {charged}p, expected {expected}p").format(charged=charged, expected=expected)
            failures.append(f"FAIL test_{product}: {problem}")
    marker = TESTS_FAILED if failures else TESTS_PASSED
    totals = _("{run} run, {failed} failed.").format(run=len(_TESTED_PRICES_PENCE), failed=len(failures))
    return "\n".join([*failures, marker + totals])
