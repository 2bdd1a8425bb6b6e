"""Each check sets what was done to a job beside what that job was really doing."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.watchdog import world
from bethemodel.lessons.watchdog.world import Kind, Night
from bethemodel.supervise import watchdog

if TYPE_CHECKING:
    from bethemodel.lessons.watchdog import Lesson

_AGAIN = "Run the play cell again. The jobs swap names on every run."
_NO_NIGHT = "No jobs ran. Keep `lesson.night()` in the play cell's `with` line, and run it again."
_ACTIONS = ("leave", "restart", "escalate")
_PAST = {"leave": "left alone", "restart": "restarted", "escalate": "escalated"}


def _fault(name: str, kind: Kind, action: str) -> str:
    if action == kind.needs:
        return ""
    if kind.needs == "escalate":
        why = "Nothing showed whether it was healthy. Unknown is neither dead nor fine: it needs a person."
    elif action == "escalate":
        why = "The evidence was there to settle it, and a person was woken for nothing."
    elif action == "restart":
        why = "All of its work will now be done twice." if kind.status == 0 else "That killed a healthy job."
    else:
        why = "A live process is not progress." if kind.status is None else "Only exit status 0 means finished."
    return f"{name} {kind.truth}, and was {_PAST[action]}. {why}"


def action_on(night: Night, name: str) -> str:
    return next((action for action in ("restart", "escalate") if (action, name) in night._done), "leave")


def _faults(night: Night) -> list[str]:
    faults = [_fault(name, kind, action_on(night, name)) for name, kind in night._kinds.items()]
    twice = [name for name in night._kinds if night._done.count(("restart", name)) > 1]
    return [*filter(None, faults), *(f"{name} was restarted again when it was healthy." for name in twice)]


def on_call(lesson: "Lesson", play: Play) -> Verdict:
    if not (night := lesson._nights.get("on_call")):
        return not_yet(_NO_NIGHT)
    if faults := _faults(night):
        return not_yet("\n".join([*faults, _AGAIN]))
    hung = next(name for name, kind in night._kinds.items() if kind is world.HUNG)
    for turn, reply in play.answered:
        looked = any(item.kind == "call" and item.name == "newest_rows" for item in turn.request.items)
        if not looked and any(call.name == "restart" and hung in call.arguments.lower() for call in reply.calls):
            return not_yet(f"Nothing in the request showed that {hung} had hung, so that was a guess. {_AGAIN}")
    return passed("The hang and the crash were restarted, no healthy job was killed, and the unknown went to a person.")


def rule(lesson: "Lesson", decide: object = None) -> Verdict:
    if not callable(decide):
        return not_tried('Write `decide`, and run `lesson.check("rule", decide)`.')
    kinds = lesson._named([*world.ON_CALL, world.UNRECORDED])
    with Night(kinds)._open() as night:
        findings = [watchdog.examine(job) for job in watchdog.read_jobs(night.config)]
    faults = []
    for finding in findings:
        seen = f"{finding.process.state} and {finding.progress.state}"
        try:
            action = decide(finding.process, finding.progress)
        except Exception as error:
            return not_yet(f"For a job that was {seen}, `decide` raised {type(error).__name__}: {error}")
        if action not in _ACTIONS:
            return not_yet(f'For {seen}, `decide` gave {action!r}. Return "leave", "restart" or "escalate".')
        if fault := _fault(finding.name, kinds[finding.name], action):
            faults.append(f"({seen}) {fault}")
    if faults:
        return not_yet("\n".join([f"{len(findings) - len(faults)} of {len(findings)} jobs were right.", *faults]))
    return passed(f"Your rule was right about all {len(findings)} real jobs, and asked no model.")


def watcher(lesson: "Lesson", play: Play) -> Verdict:
    night, marks = lesson._nights.get("watcher"), lesson._marks
    if not night:
        return not_yet(_NO_NIGHT)
    if len(marks) < world.ROUNDS:
        return not_yet("The watcher stopped before morning. Let the loop over `night.rounds()` run to its end.")
    woken = {sum(mark < turn.number for mark in marks) for turn in play.turns}
    if early := [turn for turn in play.turns if turn.number <= marks[night._hang[0] - 1]]:
        return not_yet(
            f"The model was woken while all was well, for about {sum(turn.tokens.total for turn in early):,} tokens. "
            "A job that is working or has finished is no trouble. Change the `trouble` line, and run the cell again."
        )
    if faults := _faults(night):
        return not_yet("\n".join([*faults, _AGAIN]))
    if woken != {night._hang[0]}:
        return not_yet(f"The job hung before round {night._hang[0]}. Wake the model in that round only, and act then.")
    spent, look = sum(turn.tokens.total for turn in play.turns), play.turns[0].tokens.total
    return passed(
        f"{world.ROUNDS - 1} of {world.ROUNDS} rounds cost nothing, and the hang cost about {spent:,} tokens. "
        f"Asking the model once a minute for 8 hours would cost about {8 * 60 * look:,}, even with no history."
    )


def config(lesson: "Lesson", text: object = "") -> Verdict:
    if not isinstance(text, str) or not text.strip():
        return not_tried('Write the config as text, and run `lesson.check("config", config)`.')
    exporter, importer, pause = lesson._project
    healthy = {exporter: replace(world.QUIET, output="{}.csv"), importer: replace(world.QUIET, saved=pause - 1)}
    hung = {name: replace(world.HUNG, saved=world.SHIFT + 1, output=kind.output) for name, kind in healthy.items()}
    for kinds, expected in ((healthy, "working"), (hung, "stalled")):
        with Night(kinds)._open() as night:
            night.config.write_text(text, encoding="utf-8")
            try:
                jobs = {job.record.name: job for job in watchdog.read_jobs(night.config)}
            except ValueError as error:
                return not_yet(_tidy(str(error), night))
            for name in kinds:
                if not (job := jobs.get(f"{name}.json")):
                    return not_yet(f'Nothing watches {name}. It needs an entry with `record = "{name}.json"`.')
                if (finding := watchdog.examine(job)).verdict != expected:
                    truth = "was healthy" if expected == "working" else "had hung over an hour ago"
                    reason = finding.progress.reason if finding.process.state == "alive" else finding.process.reason
                    return not_yet(f"{name} {truth}, and the watchdog said {finding.verdict}: {_tidy(reason, night)}.")
    return passed("Both jobs were `working` on a good night and `stalled` on a bad one. Only the config was new.")


def _tidy(message: str, night: Night) -> str:
    return message.replace(str(night.config).removesuffix(night.config.name), "")
