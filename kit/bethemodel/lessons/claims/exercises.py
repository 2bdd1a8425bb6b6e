"""Lesson 14's exercises on checking claims. Each lists its setup, judge, hints and any stand-in."""

from typing import Any

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.claims import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Port, Any]] = {
    "gate": Exercise(
        setup=world.new_stale_notes,
        judge=judges.judge_gate,
        stand_in=stand_ins.follow_the_notes,
        hints=[
            N_("The notes are under Instructions."),
            N_("Find the boat's pier, and then that pier's gate. Choose it in `send_to_gate`."),
        ],
    ),
    "publish": Exercise(
        setup=world.new_publishing,
        judge=judges.judge_publish,
        stand_in=stand_ins.publish_and_look,
        hints=[
            N_("Press Call a tool three times, for three `publish` cards, and send them together."),
            N_("Every result says 200. Read the `state` in each. Does `queued` tell you how it ended?"),
            N_("Call `look_up` on the queued notice. In `report`, choose `live` only where a result said so."),
        ],
    ),
    "twin": Exercise(
        setup=world.new_handover,
        judge=judges.judge_twin,
        hints=[
            N_("Imagine that the claim is false. What in the folder would be different? Look at that."),
            N_("The gate is on the board even if it is beside the wrong boat, and a rejected notice still has a row."),
            N_(
                "Use `Text` with the board's whole line, `Query` for the `state` of that one `id`, and `Text` with "
                "`absent=True` for the log. In SQL, text goes in single quotes."
            ),
        ],
    ),
    "audit": Exercise(
        setup=world.new_audit_check,
        judge=judges.judge_audit,
        hints=[
            N_("When the site times out, what does `look` return, and what is that then compared with?"),
            N_("`reconcile` turns an exception into `could not tell`, but only if the exception reaches it."),
        ],
    ),
}
