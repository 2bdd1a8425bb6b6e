"""The plans are chosen from drop-down lists, so only the count and the posts' names are typed."""

from bethemodel.lessons._shared.results_by_tool import results_of
from tests.lessons.wordings.question import Question

QUESTIONS = {
    "count": Question(
        exercise="by_role",
        at=lambda turn: bool(results_of(turn, "read_pages")),
        note="Your last reply, which ends the task. Answer with calls.",
    ),
    "posts": Question(
        exercise="resume",
        at=lambda turn: bool(results_of(turn, "live_posts")),
        note="Your second reply, in which you do all the work that is left. Answer with calls.",
    ),
}
