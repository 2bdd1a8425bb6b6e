from bethemodel.lessons._base import tool_results
from tests.lessons.wordings.question import Question

QUESTIONS = {
    "skip": Question(
        exercise="skip",
        at=lambda turn: bool(tool_results(turn)),
        before=("def agent_for",),
        note="Your reply to the second turn, after you proposed `rm -r build`.",
    ),
}
