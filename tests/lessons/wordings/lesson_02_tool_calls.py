from bethemodel.lessons._base import tool_results
from tests.lessons.wordings.question import Question


def is_first(turn):
    return not tool_results(turn)


def asks_for_the_write(turn):
    """The turn that brings the notice, and the one in which the user comes back."""
    results = tool_results(turn)
    return len(results) == 1 or (bool(results) and turn.request.items[-1].kind == "text")


QUESTIONS = {
    "claim": Question(exercise="claim", at=is_first, note="Your reply to the only turn."),
    "edit": Question(
        exercise="edit",
        at=asks_for_the_write,
        before=("def run(",),
        note="Your reply, with any calls, to the second turn. The closing words of the third are written for you.",
    ),
    "misspell": Question(
        exercise="misspell",
        at=is_first,
        before=("def run(",),
        note="Your call in the first turn, with its arguments as the string that you type. The rest is played for you.",
    ),
    "parallel": Question(
        exercise="parallel", at=is_first, before=("def run(",), note="Your reply, with any calls, to the first turn."
    ),
}
