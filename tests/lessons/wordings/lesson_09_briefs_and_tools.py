from bethemodel.agent.results import is_error
from bethemodel.lessons._base import tool_results, user_messages
from tests.lessons.wordings.question import Question

REWRITE = ("brief = ", "descriptions = ")
SHOWN_BRIEF = "The brief in the request is the notebook's solution."


def has_set_a_fare(turn):
    return any(item.kind == "call" and item.name == "set_fare" for item in turn.request.items)


def is_choosing_the_fare(turn):
    """Every turn after the reading, except the report that follows a first try which worked."""
    results = tool_results(turn)
    is_report = has_set_a_fare(turn) and len(user_messages(turn)) == 1 and not is_error(results[-1])
    return bool(results) and not is_report


# The descriptions have no question, since they are prose alone. The verdict shows them as not checked.
QUESTIONS = {
    "brief": Question(
        exercise="rewritten",
        variable="brief",
        cell="brief = ",
        before=("descriptions = ",),
        note="Your brief. Somebody else then plays the model.",
    ),
    "set_fare": Question(
        exercise="rewritten",
        at=is_choosing_the_fare,
        before=REWRITE,
        note=f"Your reply once the notice has been read. {SHOWN_BRIEF}",
    ),
    "report": Question(
        exercise="rewritten",
        at=has_set_a_fare,
        before=REWRITE,
        note=f"Your reply once the fare has been set. {SHOWN_BRIEF}",
    ),
    "unknown": Question(
        exercise="unknown",
        at=lambda turn: bool(tool_results(turn)),
        before=REWRITE,
        note=f"Your reply once the notice has been read. {SHOWN_BRIEF}",
    ),
}
