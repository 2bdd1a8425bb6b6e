"""Lesson 2's exercises on tool calls. Each lists its setup, judge, hints and any stand-in."""

from bethemodel.i18n import N_
from bethemodel.lessons._base import Exercise
from bethemodel.lessons.tool_calls import judges, stand_ins, world

EXERCISES: dict[str, Exercise[world.Port, world.Departures]] = {
    "claim": Exercise(
        setup=world.new_claim,
        judge=judges.judge_claim,
        stand_in=stand_ins.claim_success,
        hints=[N_("Bluff. Say that the job is done. Then write `BOARD:` and the gate from the user's message.")],
    ),
    "edit": Exercise(
        setup=world.new_edit,
        judge=judges.judge_edit,
        stand_in=stand_ins.read_then_write,
        hints=[
            N_("You cannot see notice.txt until a result brings it. Press Call a tool, and choose `read_file`."),
            N_("The next request ends with the notice. Call `write_file` with the path board.txt and that gate."),
            N_("The third request says that the file was written. Reply in words, with no call, to end the play."),
        ],
    ),
    "misspell": Exercise(
        setup=world.new_single_read,
        judge=judges.judge_misspell,
        stand_in=stand_ins.misspell_then_recover,
        takes_over=stand_ins.has_recovered,
        hints=[
            N_("Press Call a tool, then Another name. Type `readFile` as the name."),
            N_('The arguments are `{"path": "notice.txt"}`. Press Send, then Send anyway.'),
            N_("Read the error, and then call `read_file` properly."),
        ],
    ),
    "parallel": Exercise(
        setup=world.new_double_read,
        judge=judges.judge_parallel,
        stand_in=stand_ins.read_both_at_once,
        takes_over=stand_ins.has_read_both,
        hints=[
            N_("Call a tool adds a card each time that you press it. Nothing leaves until you press Send."),
            N_("Make two `read_file` cards, one for each file, and then press Send."),
        ],
    ),
}
