from bethemodel.lessons.claims.tools import states_seen
from tests.lessons.wordings.question import Question


def is_ready_to_report(turn):
    states = states_seen(turn)
    return len(states) == 3 and "queued" not in states.values()


QUESTIONS = {
    "gate": Question(exercise="gate", at=lambda turn: True, note="Your reply to the only turn. Answer with calls."),
    "notices": Question(
        exercise="publish",
        at=lambda turn: len(states_seen(turn)) < 3 or "not there" in states_seen(turn).values(),
        note="Your first reply, in which you publish all three notices. Answer with calls.",
    ),
    "report": Question(
        exercise="publish", at=is_ready_to_report, note="Your last reply, which ends the task. Answer with calls."
    ),
}
