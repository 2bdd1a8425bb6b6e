from tests.lessons.wordings.question import Question

QUESTIONS = {
    "summary": Question(
        exercise="summary",
        at=lambda turn: turn.request.purpose == "compaction",
        note="Your summary. The desk shows the output schema as a form, and sends what you fill in "
        "as the reply's text, in JSON. Give that text.",
    ),
    "focus": Question(
        exercise="next_job",
        variable="focus",
        note="The cell above printed: Customer C429 has cancelled. Refund their order.",
    ),
}
