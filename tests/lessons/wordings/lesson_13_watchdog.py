from bethemodel.lessons._shared.results_by_tool import results_of
from tests.lessons.wordings.question import Question

QUESTIONS = {
    "actions": Question(
        exercise="on_call",
        at=lambda turn: bool(results_of(turn, "newest_rows")),
        note="Your second reply, which ends your shift. Answer with calls.",
    ),
    "config": Question(
        exercise="config",
        variable="config",
        note=(
            "Answer with a value. `lesson.project()` printed this:\n"
            "`orders` adds a line to `orders.csv` every few seconds. Its record is `orders.json`.\n"
            "`stock` adds rows to the table `items` in `stock.db`, with the columns `due_at` and `saved_at`. "
            "It rests for up to 15 minutes between batches. Its record is `stock.json`.\n"
            "Each also keeps a log, such as `orders.log`. The team must hear of a hang within an hour."
        ),
    ),
}
