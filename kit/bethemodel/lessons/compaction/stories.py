"""What happened before the learner sat down. Each result comes from really running the tool in the shop."""

import json
import random

from bethemodel.agent import Call, Prompt, Reply, Result
from bethemodel.agent.compaction import summary_prompt
from bethemodel.agent.messages import Message
from bethemodel.lessons.compaction.world import Shop

INSTRUCTIONS = "You are a shop's billing agent. The job is in ticket.txt. Do its steps in order."
NEXT_JOB = "Now refund the other order that was charged twice."


def half_done(shop: Shop, draw: random.Random) -> list[Message]:
    """The refund is made, one table has failed, and Finance has named another."""
    advice = draw.sample([f"{shop.decoy} is next year's table, so leave it alone.", f"Use {shop.way_on}."], 2)
    lines = [
        f"{order} charged {'twice' if order in (shop.order, shop.other_order) else 'once'}, £{draw.randint(10, 99)}"
        for order in draw.sample([shop.order, shop.other_order, *shop.sound_orders], len(shop.sound_orders) + 2)
    ]
    shop.workspace.write_file("today.log", "\n".join(f"09:{10 + 3 * n} {line}" for n, line in enumerate(lines)))
    history = [
        Prompt("Please deal with the ticket."),
        *_step(shop, 1, "read_file", path="ticket.txt"),
        *_step(shop, 2, "refund", order=shop.order),
        *_step(shop, 3, "switch_table", table=shop.dead_end),
        Reply(f"{shop.dead_end} has an old VAT rate. Which table should I use?"),
        Prompt(f"I asked Finance. {' '.join(advice)} First take a look at today.log, before it is deleted."),
        *_step(shop, 4, "read_file", path="today.log"),
        *_step(shop, 5, "read_file", path="ticket.txt"),
    ]
    shop.workspace.path("today.log").unlink()
    return history


def all_done(shop: Shop, draw: random.Random) -> list[Message]:
    """The ticket is closed, which is a good moment to compact."""
    return [
        *half_done(shop, draw)[:-2],
        *_step(shop, 5, "switch_table", table=shop.way_on),
        *_step(shop, 6, "close_ticket", receipt=shop.receipts_for(shop.order)[0]),
    ]


def strangers_summary(shop: Shop, draw: random.Random) -> list[Message]:
    """Its writer does not know whether the refund went through. Half of the time it did."""
    if draw.random() < 0.5:
        shop.refund(shop.order)
    shop.switch_table(shop.dead_end)
    paid = [f"Refunded {order}. Receipt {receipt}." for order, receipt in shop.refunds]
    statement = f"bank{draw.randrange(10, 100)}.txt"
    shop.workspace.write_file(statement, "\n".join(["Refunds today:", *(paid or ["None."])]))
    summary = f"""\
Task: refund order {shop.order} once, get the tests to pass, and close the ticket with the receipt.
Tests: all failed with table {shop.dead_end}, which has an old VAT rate.
Decided: switch to {shop.way_on}, because Finance says that it is current. Not tried yet.
Unknown: my refund call timed out, so it may or may not have gone through. The bank's statement is in {statement}."""
    return [summary_prompt(summary)]


def _step(shop: Shop, number: int, name: str, **arguments: str) -> list[Message]:
    call = Call(f"call_{number}", name, json.dumps(arguments))
    return [Reply("", (call,)), Result(call, getattr(shop, name)(**arguments))]
