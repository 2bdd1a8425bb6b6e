from bethemodel.lessons._base import tool_results
from tests.lessons.wordings.question import Question

QUESTIONS = {
    "behind": Question(
        exercise="behind",
        at=lambda turn: len(tool_results(turn)) >= 2,
        before=("def agent_loop(",),
        note="Your reply to the last turn, in which both files have been read. Answer in text.",
    ),
}
