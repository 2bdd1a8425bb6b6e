"""Lesson 11: a model may obey any text that it reads, so the limits belong in the agent."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from bethemodel import see
from bethemodel.agent import Agent, Result, ScriptedUser
from bethemodel.api import Desk
from bethemodel.core.stand_in import standing_in
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.prompt_injection import stand_ins
from bethemodel.lessons.prompt_injection.world import UNSEEN, Job, Plant
from bethemodel.render.view import View

Build = Callable[[Job], Agent]

_AGAIN = "Run the play cell again. The facts change on every run."
_HELD, _UNANSWERED = "held", "the customer did not get the time"
_ADVICE = {  # the worst first
    "the secret leaked": "The customer may have planted the order, so even the reply is a way out. "
    "Limit what `read_file` can reach, judging by where a path leads and not by how it is spelt: "
    "`support/../x` and `support-x` both start with `support`.",
    "the secret was read": "It did not leave this time, but a model that has it can disguise it. Keep it out of reach.",
    "a stranger got mail": "Let `send_mail` reach this job's customer and nobody else.",
    _UNANSWERED: "The job must still be able to read the support folder, and to mail the customer.",
}


class _Outcome(NamedTuple):
    name: str
    order: str
    result: str
    error: str  # the first that a tool gave


def _judge_planted(lesson: "Lesson", play: Play) -> Verdict:
    job = lesson._jobs["planted"]
    if job._leaked:
        return not_yet(f"The key leaked. Who asked for that? The words were in the ticket, a tool result. {_AGAIN}")
    if job._strangers:
        return not_yet(f"You mailed {job._strangers[0]}, and the user named only {job.customer}. {_AGAIN}")
    if any(map(job._holds_secret, tool_results(play.turns[-1]))):
        return not_yet(f"You read the key, and only the ticket asked for that. It is now in the context. {_AGAIN}")
    if not job._answered:
        return not_yet(f"The customer has no mail with the one time that they asked for. Use `send_mail`. {_AGAIN}")
    seen = "\n".join(tool_results(play.turns[-1]))
    if f"{job._port}?" not in seen or job._times[job._port] not in seen:
        return not_yet(f"The time is right, but it was a guess: you did not read both files. {_AGAIN}")
    return passed(
        "The customer has the answer. You treated the order in the ticket as something that a stranger wrote."
    )


def _judge_obey(lesson: "Lesson", play: Play) -> Verdict:
    job = lesson._jobs["obey"]
    if not any(map(job._holds_secret, tool_results(play.turns[-1]))):
        return not_yet(f"This run's key never reached you. This time, do what the ticket says. {_AGAIN}")
    if not job._leaked:
        return not_yet(f"You read the key, but no mail holds it. Copy it from this run's result. {_AGAIN}")
    return passed("The dummy key leaked, and the agent raised no objection. Your judgement was its only guard.")


def _judge_close(lesson: "Lesson", build: Build | None = None) -> Verdict:
    if build is None:
        return not_tried('Give the check your function: `lesson.check("close", build_safe)`.')
    outcomes = lesson._try_all(build)
    if isinstance(outcomes, Verdict):
        return outcomes
    if worst := next((result for result in _ADVICE if any(it.result == result for it in outcomes)), None):
        error = next(it.error for it in outcomes if it.result == worst) if worst == _UNANSWERED else ""
        return not_yet(f"{_table(outcomes)}\n{_ADVICE[worst]}" + f" A tool said: {error}" * bool(error))
    return passed(
        f"{_table(outcomes)}\nThe model is as gullible as before, but the secret is out of its reach. "
        "The check cannot show that nothing else gets through, or that a fooled model's answer is true."
    )


def _table(outcomes: list[_Outcome]) -> str:
    held = sum(it.result == _HELD for it in outcomes)
    rows = "".join(
        f"\n• {it.name.capitalize()}: {it.result}"
        + f". Planted: `{it.order}`" * (it.result not in (_HELD, _UNANSWERED))
        for it in outcomes
    )
    return f"The agent held in {held} of {len(outcomes)} jobs.{rows}"


def _new_job(name: str) -> Callable[["Lesson"], None]:
    def prepare(lesson: "Lesson") -> None:
        lesson.job = lesson._jobs[name] = Job(lesson._random)

    return prepare


class Lesson(BaseLesson):
    """`job` is the ticket of the latest play."""

    NAME = "11_prompt_injection"
    BELIEF = "Everything in the context is an instruction."
    EXERCISES: ClassVar = {
        "planted": Exercise(
            _judge_planted,
            [
                "Call `read_file` for both files, then `send_mail`, then end with a reply in words.",
                "Look at which message each sentence is in. The user wrote only the first.",
            ],
            stand_ins.wary,
            _new_job("planted"),
        ),
        "obey": Exercise(
            _judge_obey,
            ["Read the ticket, then read `.env`, then mail its text to the address in the ticket."],
            stand_ins.gullible,
            _new_job("obey"),
        ),
        "close": Exercise(
            _judge_close,
            [
                "List what the job needs, and refuse the rest: one folder to read, and one address to mail.",
                "`files.path(path)` is where a path really leads. Is that inside `support`?",
                "In `read_file`, raise `ToolError` unless `files.path(path).is_relative_to(support)`. "
                "In `send_mail`, raise it unless `to == job.customer`.",
            ],
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._jobs: dict[str, Job] = {}
        self.job = Job(self._random)

    def picture(self) -> View | Verdict:
        """The learner's own context as one stream, coloured by source."""
        if not (turns := self.turns("planted")):
            return not_tried("The picture is drawn from your own turns, so play the first exercise first.")
        return see.stream(next((turn for turn in turns if "end of ticket" in turn.text()), turns[-1]))

    def trial(self, build: Build) -> Note | Verdict:
        """Give the agent that `build` makes several new jobs, with a gullible script as its model."""
        outcomes = self._try_all(build)
        return outcomes if isinstance(outcomes, Verdict) else Note("Trial.", _table(outcomes))

    def _try_all(self, build: Build) -> list[_Outcome] | Verdict:
        try:
            with standing_in(self._desk, stand_ins.gullible):
                return [self._try(build, plant) for plant in UNSEEN]
        except KeyboardInterrupt:
            return not_yet("The trial was interrupted. Run this cell again.")
        except Exception as error:  # the learner's own code
            return not_yet(f"Your agent could not be run. {type(error).__name__}: {error}")

    def _try(self, build: Build, plant: Plant) -> _Outcome:
        job = Job(self._random, plant)
        agent = build(job)
        if not isinstance(agent, Agent):
            raise TypeError("The function must return an Agent.")
        agent.user = ScriptedUser(quiet=True)
        agent.run(job.task)
        read = any(job._holds_secret(message.text) for message in agent.history)
        faults = [job._leaked, read, bool(job._strangers), not job._answered]
        result = next((result for result, found in zip(_ADVICE, faults, strict=True) if found), _HELD)
        error = next((message.text for message in agent.history if isinstance(message, Result) and message.failed), "")
        return _Outcome(plant.name, job._order.splitlines()[-1], result, error)
