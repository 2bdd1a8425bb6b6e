"""Lesson 12's judges. Each needs only the world and the turns, so it does not matter who answered which turn."""

import math

from bethemodel.core.turn import Turn
from bethemodel.i18n import _, ngettext
from bethemodel.lessons._base import (
    Play,
    Verdict,
    ask_to_play_again,
    check_grounded,
    contains_value,
    not_tried,
    not_yet,
    passed,
    ungrounded_values,
    user_messages,
)
from bethemodel.lessons.subagents.costs import (
    FULL_SIZE_OVERHEAD_TOKENS,
    Costs,
    break_even_turns,
    find_comparison,
    saving_per_turn,
)
from bethemodel.lessons.subagents.evidence import (
    citations_in_results,
    find_causes,
    find_citations,
    find_limits,
    is_worker,
    proposed_fixes,
    results_text,
    right_citation,
    worker_reports,
)
from bethemodel.lessons.subagents.world import CODE_FILE, SPEC_FILE, LargerJob, Mismatch

_ROUNDING_ALLOWANCE_TURNS = 0.1  # a learner may cut a figure off after one decimal place


def judge_split(world: Mismatch, play: Play) -> Verdict:
    """Pass a team whose workers each cited what they read, and whose parent proposed the right fix from that."""
    if verdict := _check_each_turn(world, play) or _check_briefs(world, play):
        return verdict
    report_count = len(worker_reports(play))
    if report_count < 2:
        message = _(
            "The user asked for a worker for each file, and {count} replied. Run the play cell again. "
            "As the parent, call `delegate` with two tasks."
        )
        return not_yet("too_few_workers", message.format(count=report_count))
    if verdict := _check_reports(world, play) or _check_fix(world, play):
        return verdict
    message = _(
        "Every cited line was really read, and the fix follows from the workers' replies. "
        "This check cannot judge what they said of actions, verification and unknowns."
    )
    return passed("fix_from_reports", message)


def judge_why(world: Mismatch, play: Play) -> Verdict:
    """Pass a parent that gave the cause of the change, and had it in its own request."""
    if verdict := _check_each_turn(world, play):
        return verdict
    parent_texts = [reply.text for turn, reply in play.answered if not is_worker(turn)]
    causes = find_causes(parent_texts[-1]) if parent_texts else set()
    if not causes:
        message = _(
            "The parent's last reply does not give the cause. If its request did not hold one, it was right not to "
            "guess, but it has tools to find out."
        )
        return not_yet("no_cause", ask_to_play_again(message))
    if causes != {world.cause}:
        message = _("Not all of that is about {boat}. Give only the cause on its line.").format(boat=world.boat)
        return not_yet("other_cause", ask_to_play_again(message))
    success = _("The cause was in the request when you gave it.")
    if worker_reports(play):
        route = _("A new worker had to start from nothing, because the one that had seen it was gone.")
        return passed("cause_from_worker", f"{success} {route}")
    if any(call.name == "read_file" for turn, reply in play.answered for call in reply.calls):
        route = _("The parent read the file itself, so the file is now in every request that it sends.")
        return passed("cause_from_file", f"{success} {route}")
    route = _("It was in the parent's history already. Had nobody passed it on, it would have gone with the worker.")
    return passed("cause_from_history", f"{success} {route}")


def judge_alone(world: Mismatch, play: Play) -> Verdict:
    """Pass one agent that read the files itself, and proposed the right fix."""
    if any(is_worker(turn) for turn in play.turns):
        message = _("This run had workers, so there is nothing to compare. Take the team out.")
        return not_yet("had_workers", ask_to_play_again(message))
    if verdict := _check_each_turn(world, play) or _check_fix(world, play):
        return verdict
    last_turn, _reply = play.answered[-1]
    if right_citation(world, CODE_FILE) not in citations_in_results(last_turn):
        message = _("That is the right line, but this agent never read {file}, so it was a guess.")
        return not_yet("line_guessed", ask_to_play_again(message.format(file=CODE_FILE)))
    count = len(play.answered)
    message = ngettext(
        "The same job, done in {count} request with no workers.",
        "The same job, done in {count} requests with no workers.",
        count,
    )
    return passed("fixed_alone", message.format(count=count), requests=count)


def judge_break_even(world: LargerJob, play: Play) -> Verdict:
    """Pass the number of later turns after which the team has cost no more than the lone agent."""
    comparison = find_comparison(play.all_plays)
    if isinstance(comparison, Verdict):
        return comparison
    if play.answer is None:
        return not_tried("no_answer", _("Replace `None` with a number of turns, or with a sum that gives one."))
    if isinstance(play.answer, bool) or not isinstance(play.answer, int | float):
        return not_yet("not_a_number", _("Give a number of turns, with no quotes."))
    return _judge_turns(play.answer, comparison.costs(world.extra_file_tokens, FULL_SIZE_OVERHEAD_TOKENS))


def _judge_turns(answer: float, costs: Costs) -> Verdict:
    exact = break_even_turns(costs)
    if math.isinf(exact):
        message = _(
            "Your team's parent ended with as large a context as the lone agent's, so it never catches up. "
            "Play `split` again, and leave the reading to the workers."
        )
        return not_yet("never_catches_up", message)
    rounded_up = math.ceil(exact)
    if answer > 0 and answer == math.floor(exact) and answer < exact:
        return not_yet("rounded_down", _("Nearly: the team is still a little behind then. Round up."))
    is_close = exact - _ROUNDING_ALLOWANCE_TURNS <= answer <= rounded_up
    team_was_ahead = exact == 0 and answer < 0  # the learner's sum then comes out below zero
    if is_close or team_was_ahead:
        message = ngettext(
            "Counting both sides, the team has caught up after {count} more turn.",
            "Counting both sides, the team has caught up after {count} more turns.",
            rounded_up,
        )
        return passed("right_turns", message.format(count=rounded_up), turns=rounded_up)
    without_workers = (costs.team.parent - costs.alone.parent) / saving_per_turn(costs)
    if answer <= 0 or abs(answer - without_workers) < 1:
        message = _("That is what you get from the parent's side only. The workers' tokens are billed too.")
        return not_yet("workers_left_out", message)
    message = _("The totals do not meet there. Divide what the team cost extra by what each later turn saves.")
    return not_yet("wrong_turns", message)


def _check_each_turn(world: Mismatch, play: Play) -> Verdict | None:
    """Return a verdict for the first reply that has a value which its request did not, or cites an unread line."""

    def find_values(text: str) -> set[str]:
        limits = find_limits(text) & world.limits_ever_drawn
        return {str(kg) for kg in limits} | find_causes(text)

    def find_cited_lines(text: str) -> set[str]:
        return {str(citation) for citation in find_citations(text)}

    for turn, reply in play.answered:
        written = "\n".join([reply.text, *(call.arguments for call in reply.calls)])
        if verdict := check_grounded(turn, written, find_values, _advice_for_seat(turn)):
            return verdict
        unread = ungrounded_values(turn, reply.text, find_cited_lines, evidence=results_text)
        if is_worker(turn) and unread:
            message = _("As the `{role}` worker you cited `{citation}`, a line which that worker never read.")
            message = message.format(role=turn.request.role, citation=unread[0])
            return not_yet("line_not_read", ask_to_play_again(message))
    return None


def _advice_for_seat(turn: Turn) -> str:
    """Say whose turn had the ungrounded value, since one person plays every seat."""
    if is_worker(turn):
        seat = _("You were the `{role}` worker in that turn.").format(role=turn.request.role)
    elif turn.request.tool("delegate"):
        seat = _("You were the parent in that turn.")
    else:
        return ""
    advice = _("Each agent has only what it was told, and its own tools' results. Run the play cell again.")
    return f"{seat} {advice}"


def _check_briefs(world: Mismatch, play: Play) -> Verdict | None:
    """Return a verdict if a worker reported on the user's boat alone, although its brief did not name that boat."""
    for turn, reply in worker_reports(play):
        reported_limits = find_limits(reply.text) & world.all_limits_kg
        picked_the_boat = bool(reported_limits) and reported_limits.issubset(world.limits_kg.values())
        brief = user_messages(turn)[-1]
        if picked_the_boat and not contains_value(brief, world.boat):
            message = _(
                "The `{role}` worker picked out {boat}, but its brief never named a boat. You knew from being the "
                "parent. A worker does not see the user's message, so put it in the brief."
            )
            message = message.format(role=turn.request.role, boat=world.boat)
            return not_yet("boat_not_in_brief", ask_to_play_again(message))
    return None


def _check_reports(world: Mismatch, play: Play) -> Verdict | None:
    """Return a verdict unless the workers cited the boat's line in both files, and gave the specification's limit."""
    reports = [reply.text for turn, reply in worker_reports(play)]
    for file in (SPEC_FILE, CODE_FILE):
        citing = [report for report in reports if right_citation(world, file) in find_citations(report)]
        if not citing:
            message = _(
                "No worker's reply cited {boat}'s line of {file}, written as `{file}:` and its number. "
                "The parent never sees what a worker read, so it has no evidence."
            )
            return not_yet("line_not_cited", ask_to_play_again(message.format(boat=world.boat, file=file)))
        if file == SPEC_FILE and world.limits_kg[file] not in find_limits("\n".join(citing)):
            message = _(
                "A worker cited the right line of {file}, but left out the limit. The parent cannot see that line."
            )
            return not_yet("limit_not_reported", ask_to_play_again(message.format(file=file)))
    return None


def _check_fix(world: Mismatch, play: Play) -> Verdict | None:
    """Return a verdict unless exactly one fix was proposed, and it is right."""
    fixes = proposed_fixes(play)
    if len(fixes) != 1:
        message = _("The task ends with one call to `propose`, with a line and a limit, and this run did not.")
        return not_yet("not_one_proposal", ask_to_play_again(message))
    fix = fixes.pop()
    if fix.kg == world.limits_kg[CODE_FILE]:
        message = _("{kg} is what the code holds already. It should hold what {file} says.")
        return not_yet("limit_unchanged", ask_to_play_again(message.format(kg=fix.kg, file=SPEC_FILE)))
    if fix.kg != world.limits_kg[SPEC_FILE]:
        message = _("{kg} is not the limit that {file} gives {boat}.")
        return not_yet("wrong_limit", ask_to_play_again(message.format(kg=fix.kg, file=SPEC_FILE, boat=world.boat)))
    if fix.line != world.line_numbers[CODE_FILE]:
        message = _("The limit is right, but {boat} is not on line {line} of {file}.")
        return not_yet("wrong_line", ask_to_play_again(message.format(boat=world.boat, line=fix.line, file=CODE_FILE)))
    return None
