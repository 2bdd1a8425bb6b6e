"""Each check needs only the world and the turns, so it does not matter who answered which."""

import json

from bethemodel.agent import Tool
from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import given_text
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.subagents.evidence import all_results, asked, citations, numbers, reasons
from bethemodel.lessons.subagents.world import CODE, SPEC, World, propose


def split(world: World, play: Play, drawn: set[int]) -> Verdict:
    """`drawn` has every limit so far, so that one from an earlier try is recognised."""
    reports = _reports(play)
    if fault := _unfounded(play, drawn) or _mind_reading(world, reports):
        return not_yet(f"{fault} {AGAIN}")
    if len(reports) < 2:
        return not_yet(
            f"The user asked for a worker for each file, and {len(reports)} replied. {AGAIN} "
            "As the parent, call `delegate` with two tasks."
        )
    if fault := _thin(world, reports, SPEC) or _thin(world, reports, CODE) or _wrong_fix(world, play):
        return not_yet(f"{fault} {AGAIN}")
    return passed(
        "Every cited line was really read, and the fix follows from the workers' replies. "
        "This check cannot judge what they said of actions, verification and unknowns."
    )


def why(world: World, play: Play, drawn: set[int]) -> Verdict:
    if fault := _unfounded(play, drawn):
        return not_yet(f"{fault} {AGAIN}")
    said = reasons(next((reply.text for turn, reply in reversed(play.answered) if not turn.request.role), ""))
    if not said:
        return not_yet(
            "The parent's last reply does not give the cause. If its request did not hold one, it was right not to "
            f"guess, but it has tools to find out. {AGAIN}"
        )
    if said != {world.reason}:
        return not_yet(f"Not all of that is about {world.boat}. Give only the cause on its line. {AGAIN}")
    if _reports(play):
        how = "A new worker had to start from nothing, because the one that had seen it was gone."
    elif any(call.name == "read_file" for _, reply in play.answered for call in reply.calls):
        how = "The parent read the file itself, so the file is now in every request that it sends."
    else:
        how = "It was in the parent's history already. Had nobody passed it on, it would have gone with the worker."
    return passed(f"The cause was in the request when you gave it. {how}")


def alone(world: World, play: Play, drawn: set[int]) -> Verdict:
    if any(turn.request.role for turn in play.turns):
        return not_yet(f"This run had workers, so there is nothing to compare. Take the team out. {AGAIN}")
    if fault := _unfounded(play, drawn) or _wrong_fix(world, play):
        return not_yet(f"{fault} {AGAIN}")
    if (CODE, world.lines[CODE][world.boat]) not in citations(all_results(play.answered[-1][0])):
        return not_yet(f"That is the right line, but this agent never read {CODE}, so it was a guess. {AGAIN}")
    return passed(f"The same job, done in {len(play.answered)} requests with no workers.")


def did_the_job(world: World, play: Play, team: bool) -> bool:
    """The right side read both files, and the fix is right. A thin brief fails `split`, but it can still be costed."""
    readers = [turn for turn, _ in play.answered if bool(turn.request.role) == team]
    read = {name for turn in readers for name, _ in citations(all_results(turn))}
    return read == {SPEC, CODE} and bool(_reports(play)) == team and not _wrong_fix(world, play)


def _reports(play: Play) -> list[tuple[Turn, Reply]]:
    return [(turn, reply) for turn, reply in play.answered if turn.request.role and not reply.calls]


def _unfounded(play: Play, drawn: set[int]) -> str:
    """The first thing that somebody wrote which their own request did not hold."""
    for turn, reply in play.answered:
        role, known = turn.request.role, given_text(turn)
        who = f"the {role} worker" if role else "the parent" if turn.request.tool("delegate") else "the agent"
        said = "\n".join([reply.text, *(call.arguments for call in reply.calls)])
        if leaked := [*sorted(numbers(said) & drawn - numbers(known)), *sorted(reasons(said) - reasons(known))]:
            return (
                f"As {who} you wrote `{leaked[0]}`, which was nowhere in that request. You remembered it or "
                "guessed it. A model has only its own context: what it was told, and its own tools' results."
            )
        if role and (unread := sorted(citations(reply.text) - citations(all_results(turn)))):
            return f"As {who} you cited `{unread[0][0]}:{unread[0][1]}`, a line which that worker never read."
    return ""


def _mind_reading(world: World, reports: list[tuple[Turn, Reply]]) -> str:
    ours = {limits[world.boat] for limits in world.limits.values()}
    for turn, reply in reports:
        reported = numbers(reply.text) & world.numbers
        if reported and reported <= ours and world.boat.lower() not in asked(turn).lower():
            return (
                f"The {turn.request.role} worker picked out {world.boat}, but its brief never named a boat. "
                "You knew from being the parent. A worker does not see the user's message, so put it in the brief."
            )
    return ""


def _thin(world: World, reports: list[tuple[Turn, Reply]], name: str) -> str:
    """The parent needs the limit from the specification and the place in the code, each with its evidence."""
    citing = [reply for _, reply in reports if (name, world.lines[name][world.boat]) in citations(reply.text)]
    if not citing:
        return (
            f"No worker's reply cited {world.boat}'s line of {name}, written as `{name}:` and its number. "
            "The parent never sees what a worker read, so it has no evidence."
        )
    if name == SPEC and not any(world.limits[SPEC][world.boat] in numbers(reply.text) for reply in citing):
        return f"A worker cited the right line of {SPEC}, but left out the limit. The parent cannot see that line."
    return ""


def _wrong_fix(world: World, play: Play) -> str:
    calls = [call for turn, reply in play.answered if not turn.request.role for call in reply.calls]
    outcomes = [(call, Tool(propose).run(call.arguments)) for call in calls if call.name == "propose"]
    fixes = [json.loads(call.arguments) for call, outcome in outcomes if not outcome.startswith("Error")]
    proposed = {(int(float(fix["line"])), int(float(fix["kg"]))) for fix in fixes}
    if len(proposed) != 1:
        return "The task ends with one call to `propose`, with a line and a limit, and this run did not."
    line, kg = proposed.pop()
    if kg == world.limits[CODE][world.boat]:
        return f"{kg} is what the code holds already. It should hold what {SPEC} says."
    if kg != world.limits[SPEC][world.boat]:
        return f"{kg} is not the limit that {SPEC} gives {world.boat}."
    if line != world.lines[CODE][world.boat]:
        return f"The limit is right, but {world.boat} is not on line {line} of {CODE}."
    return ""
