from bethemodel.lessons._base import tool_results
from tests.lessons.wordings.question import Question

QUESTIONS = {
    "line": Question(
        exercise="line",
        at=lambda turn: bool(tool_results(turn)),
        note="Your answer to the user, as text, once the file has been read.",
    ),
}
