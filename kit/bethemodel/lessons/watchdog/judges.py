"""Lesson 13's judges. Each compares what was done about a job with what that job was really doing."""

import os
from collections.abc import Callable
from typing import Any

from bethemodel.i18n import N_, _, ngettext
from bethemodel.lessons._base import Play, Verdict, ask_to_play_again, not_tried, not_yet, passed
from bethemodel.lessons._shared.results_by_tool import results_of
from bethemodel.lessons.watchdog.job_kinds import ACTIONS, HUNG, JobKind
from bethemodel.lessons.watchdog.mistakes import Mistake, find_mistake, find_mistakes, worst_code
from bethemodel.lessons.watchdog.night import ROUND_COUNT, Night
from bethemodel.lessons.watchdog.world import JobSample, OtherProject, WatchedNight
from bethemodel.supervise import watchdog

_NAMES_CHANGE = N_("The jobs swap names on every run.")
_NO_NIGHT = N_("No jobs ran. Keep `lesson.night()` in the play cell's `with` line, and run it again.")
_POLLS_PER_NIGHT = 8 * 60  # one a minute for eight hours


def judge_on_call(world: Night, play: Play) -> Verdict:
    """Pass a model that took the right action on every job, and looked at the rows before it restarted the hung one."""
    if not world.has_started:
        return not_yet("no_jobs", _(_NO_NIGHT))
    if verdict := _check_actions(world):
        return verdict
    last_turn, _reply = play.answered[-1]
    if not results_of(last_turn, "newest_rows"):
        hung_job = next(name for name, kind in world.kinds.items() if kind is HUNG)
        message = _("Nothing in the request showed that {job} had hung, so that was a guess.").format(job=hung_job)
        return not_yet("hang_guessed", ask_to_play_again(message, _NAMES_CHANGE))
    message = _("The hang and the crash were restarted, no healthy job was killed, and the unknown went to a person.")
    return passed("right_actions", message)


def judge_rule(world: JobSample, play: Play) -> Verdict:
    """Pass a function that gives the right action for a real job of every kind."""
    if not callable(play.answer):
        return not_tried("no_function", _('Write `decide`, and run `lesson.check("rule", decide)`.'))
    night = world.draw_night()
    with night.running():
        findings = [watchdog.examine(job) for job in watchdog.read_jobs(night.config)]
    mistakes = []
    for finding in findings:
        result = _try_rule(play.answer, finding, night.kinds[finding.name])
        if isinstance(result, Verdict):
            return result
        if result:
            mistakes.append(result)
    total = len(findings)
    if mistakes:
        score = _("{right} of {total} jobs were right.").format(right=total - len(mistakes), total=total)
        return not_yet(worst_code(mistakes), "\n".join([score, *(mistake.message for mistake in mistakes)]))
    message = ngettext(
        "Your rule was right about {count} real job, and asked no model.",
        "Your rule was right about all {count} real jobs, and asked no model.",
        total,
    )
    return passed("right_rule", message.format(count=total))


def judge_watcher(world: WatchedNight, play: Play) -> Verdict:
    """Pass a watcher that woke the model only in the round of the hang, and a model that then restarted that job."""
    if not world.has_started:
        return not_yet("no_jobs", _(_NO_NIGHT))
    if not play.turns:
        message = _("A job hung in the night, and the model was never woken. Change the `trouble` line.")
        return not_yet("never_woken", message)
    if len(world.last_turn_before_each_round) < ROUND_COUNT:
        message = _("The watcher stopped before morning. Let the loop over `night.rounds()` run to its end.")
        return not_yet("stopped_early", message)
    early_turns = [turn for turn in play.turns if world.round_of_turn(turn.number) < world.hang_round]
    if early_turns:
        message = _(
            "The model was woken before anything had gone wrong, for about {tokens:,} tokens. A job that is working "
            "or has finished is no trouble. Change the `trouble` line, and run the cell again."
        )
        return not_yet("woken_early", message.format(tokens=sum(turn.tokens.total for turn in early_turns)))
    if verdict := _check_actions(world):
        return verdict
    if any(world.round_of_turn(turn.number) > world.hang_round for turn in play.turns):
        message = _("The job hung before round {number}. Wake the model in that round only, and act then.")
        return not_yet("woken_late", message.format(number=world.hang_round))
    figures = {
        "free_rounds": ROUND_COUNT - 1,
        "rounds": ROUND_COUNT,
        "hang_tokens": sum(turn.tokens.total for turn in play.turns),
        "polling_tokens": _POLLS_PER_NIGHT * play.turns[0].tokens.total,
    }
    message = _(
        "{free_rounds} of {rounds} rounds cost nothing, and the hang cost about {hang_tokens:,} tokens. "
        "Asking the model once a minute for 8 hours would cost about {polling_tokens:,}, even with no history."
    )
    return passed("woken_for_hang_only", message.format(**figures), **figures)


def judge_config(world: OtherProject, play: Play) -> Verdict:
    """Pass a config with which the watchdog is right about both jobs, whether neither, both or one has hung."""
    config = play.answer
    if not isinstance(config, str) or not config.strip():
        return not_tried("no_config", _('Write the config as text, and run `lesson.check("config", config)`.'))
    for night in (world.healthy_night(), world.hung_night(), world.mixed_night()):
        if verdict := _check_config(config, night):
            return verdict
    message = _("Both jobs were `working` on a good night and `stalled` on a bad one. Only the config was new.")
    return passed("right_config", message)


def _check_actions(night: Night) -> Verdict | None:
    """Return a verdict that lists the night's mistakes, if there were any."""
    if not night.has_acted:
        message = _("No call of `act` went through, so every job was left as it was. Words restart nothing.")
        return not_yet("no_action", ask_to_play_again(message, _NAMES_CHANGE))
    mistakes = find_mistakes(night)
    if not mistakes:
        return None
    lines = [mistake.message for mistake in mistakes]
    lines.append(ask_to_play_again(reason=_NAMES_CHANGE))
    return not_yet(worst_code(mistakes), "\n".join(lines))


def _try_rule(decide: Callable[..., Any], finding: watchdog.Finding, kind: JobKind) -> Verdict | Mistake | None:
    """Call the learner's rule for one job. Return its mistake if it made one, or a verdict if it gave no action."""
    states = f"{finding.process.state}, {finding.progress.state}"
    try:
        action = decide(finding.process, finding.progress)
    except Exception as error:  # the learner's own code
        message = _("For a job in the states ({states}), `decide` raised {kind}: {error}")
        return not_yet("rule_raised", message.format(states=states, kind=type(error).__name__, error=error))
    if action not in ACTIONS:
        message = _(
            "For a job in the states ({states}), `decide` gave {action!r}. "
            'Return `"leave"`, `"restart"` or `"escalate"`.'
        )
        return not_yet("not_an_action", message.format(states=states, action=action))
    return find_mistake(f"{finding.name} ({states})", kind, action)


def _check_config(config: str, night: Night) -> Verdict | None:
    """Run a night's jobs under the learner's config. Return a verdict unless the watchdog is right about each."""
    with night.running():
        night.config.write_text(config, encoding="utf-8")
        try:
            jobs_by_record = {job.record.name: job for job in watchdog.read_jobs(night.config)}
        except ValueError as error:
            return not_yet("invalid_config", _without_folder(str(error), night))
        for name, kind in night.kinds.items():
            expected = "working" if kind.right_action == "leave" else "stalled"
            job = jobs_by_record.get(f"{name}.json")
            if not job:
                message = _('Nothing watches {job}. It needs an entry with `record = "{job}.json"`.')
                return not_yet("job_not_watched", message.format(job=name))
            finding = watchdog.examine(job)
            if finding.verdict == expected:
                continue
            reason = finding.progress.reason if finding.process.state == "alive" else finding.process.reason
            facts = {"job": name, "verdict": finding.verdict, "reason": _without_folder(reason, night)}
            if expected == "working":
                message = _("{job} was healthy, and the watchdog said `{verdict}`: {reason}")
                return not_yet("false_alarm", message.format(**facts))
            message = _("{job} had hung over an hour ago, and the watchdog said `{verdict}`: {reason}")
            return not_yet("hang_missed", message.format(**facts))
    return None


def _without_folder(message: str, night: Night) -> str:
    """Remove the night's temporary folder from the paths in a message, since it means nothing to the learner."""
    return message.replace(f"{night.config.parent}{os.sep}", "")
