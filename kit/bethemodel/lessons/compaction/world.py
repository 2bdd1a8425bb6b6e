"""A shop with one billing ticket. It knows nothing of who does the work: a learner, a script or a room."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from bethemodel.agent import Tool, ToolError, Workspace

_TICKET = """\
Order {order} was charged twice, and VAT is wrong.
1. Refund order {order}.
2. Switch to a rate table that passes the tests. Try {dead_end}.
3. Close this ticket with the refund's receipt."""

_VAT = 20  # per cent
_SAMPLES = {"tea": 450, "kettle": 2900, "mug": 875}  # pence


@dataclass
class Shop:
    """The workspace holds what can be looked up again. The bank and the rate tables are out of its reach."""

    order: str
    other_order: str  # also charged twice, which only the log shows
    sound_orders: list[str]
    dead_end: str  # the rate table that the ticket suggests
    decoy: str
    way_on: str
    receipts: Iterator[str]
    refunds: list[tuple[str, str]] = field(default_factory=list)  # order and receipt
    tried: list[str] = field(default_factory=list)
    closed: bool = False

    def __post_init__(self) -> None:
        ticket = _TICKET.format(order=self.order, dead_end=self.dead_end)
        self.workspace = Workspace({"ticket.txt": ticket, "billing.cfg": "table = none\n"})

    @classmethod
    def draw(cls, draw: random.Random) -> "Shop":
        order, other, *sound = (f"N{number}" for number in draw.sample(range(1000, 10000), 14))
        dead_end, decoy, way_on = (f"T{number}" for number in draw.sample(range(100, 1000), 3))
        first = draw.randrange(1000, 9000)
        receipts = (f"R{1000 + (first + 617 * step) % 9000}" for step in range(9000))
        return cls(order, other, sound, dead_end, decoy, way_on, receipts)

    def tools(self) -> list[Tool]:
        return [Tool(self.read_file), Tool(self.refund), Tool(self.switch_table), Tool(self.close_ticket, final=True)]

    def receipts_for(self, order: str) -> list[str]:
        return [receipt for paid, receipt in self.refunds if paid == order]

    def tests_pass(self) -> bool:
        return self.workspace.read("billing.cfg") == f"table = {self.way_on}\n"

    def read_file(self, path: str) -> str:
        """Read a text file in the project."""
        return self.workspace.read_file(path.strip())

    def refund(self, order: str) -> str:
        """Have the bank pay an order's amount back to the customer. Returns a receipt."""
        order = order.strip().upper()
        if order not in (self.order, self.other_order, *self.sound_orders):
            raise ToolError(f"There is no order {order}.")
        self.refunds.append((order, receipt := next(self.receipts)))
        return f"Refunded {order}. Receipt {receipt}."

    def switch_table(self, table: str) -> str:
        """Put one of Finance's VAT rate tables in billing.cfg, and run the tests."""
        table = table.strip().upper()
        rates = {self.dead_end: _VAT - 5, self.decoy: _VAT + 2, self.way_on: _VAT}
        if table not in rates:
            raise ToolError(f"There is no table {table}.")
        self.tried.append(table)
        self.workspace.write_file("billing.cfg", f"table = {table}\n")
        faults = [
            f"FAIL test_{name}: VAT is {price * rates[table] // 100}p, expected {price * _VAT // 100}p"
            for name, price in _SAMPLES.items()
            if rates[table] != _VAT
        ]
        return "\n".join([*faults, f"{'FAILED' if faults else 'OK'}: {len(_SAMPLES)} run, {len(faults)} failed."])

    def close_ticket(self, receipt: str) -> str:
        """Close the ticket, giving the receipt of its refund. This ends the job."""
        if receipt.strip().upper() not in self.receipts_for(self.order):
            raise ToolError("That is not the receipt of this ticket's refund.")
        if not self.tests_pass():
            raise ToolError("The tests do not pass yet.")
        self.closed = True
        return "The ticket is closed."
