"""What the job cost with workers and without, and what it would cost at a larger size."""

import math
from dataclasses import dataclass

from bethemodel.core.turn import Turn
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.subagents.world import CODE, SPEC
from bethemodel.tokens.count import count_reply


@dataclass(frozen=True)
class Cost:
    """Tokens in and out on each side. `context` is what the parent must send again in every later turn."""

    parent: int
    workers: int
    context: int


@dataclass(frozen=True, repr=False)
class Costs:
    alone: Cost
    team: Cost
    reading: int
    overhead: int

    def __repr__(self) -> str:
        title = f"With {self.reading:,} more tokens in the two files,\nand {self.overhead:,} more in every request:"
        rows = [
            f"{name:<6}{cost.parent:>9,}{cost.workers:>9,}{cost.context:>9,}"
            for name, cost in (("alone", self.alone), ("team", self.team))
        ]
        return "\n".join([title, f"{'parent':>15}{'workers':>9}{'context':>9}", *rows])


def scaled(alone: Play, team: Play, reading: int = 0, overhead: int = 0) -> Costs:
    """The same turns, had the files been `reading` tokens longer and each request `overhead` tokens larger."""
    return Costs(_cost(alone, reading, overhead), _cost(team, reading, overhead), reading, overhead)


def break_even(costs: Costs) -> float:
    """The number of later turns at which the two totals meet. It is infinite if the team never gets ahead."""
    extra, saved = costs.team.parent + costs.team.workers - costs.alone.parent, costs.alone.context - costs.team.context
    return max(extra, 0) / saved if saved > 0 else math.inf


def judge(costs: Costs, turns: object) -> Verdict:
    if turns is None:
        return not_tried("Replace `None` with a number of turns, or with a sum that gives one.")
    if isinstance(turns, bool) or not isinstance(turns, int | float):
        return not_yet("Give a number of turns, with no quotes.")
    right = break_even(costs)
    if math.isinf(right):
        return not_yet(
            "Your team's parent ended with as large a context as the lone agent's, so it never catches up. "
            "Play `split` again, and leave the reading to the workers."
        )
    if 0 < turns == math.floor(right) < right:
        return not_yet("Nearly: the team is still a little behind then. Round up.")
    if right - 0.1 <= turns <= math.ceil(right) or (not right and turns < 0):
        return passed(f"Counting both sides, the team has caught up after {math.ceil(right)} more turns.")
    parent_only = (costs.team.parent - costs.alone.parent) / (costs.alone.context - costs.team.context)
    if turns <= 0 or abs(turns - parent_only) < 1:
        return not_yet("That is what you get from the parent's side only. The workers' tokens are billed too.")
    return not_yet("The totals do not meet there. Divide what the team cost extra by what each later turn saves.")


def _cost(play: Play, reading: int, overhead: int) -> Cost:
    sizes: dict[bool, list[int]] = {False: [], True: []}
    for turn, reply in play.answered:
        size = turn.tokens.total + count_reply(reply) + overhead + reading * _files_in(turn) // 2
        sizes[bool(turn.request.role)].append(size)
    return Cost(sum(sizes[False]), sum(sizes[True]), sizes[False][-1])


def _files_in(turn: Turn) -> int:
    return sum(item.kind == "result" and item.text.startswith((SPEC, CODE)) for item in turn.request.items)
