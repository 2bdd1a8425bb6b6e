from tests.lessons.wordings.question import Question

QUESTIONS = {
    "hello": Question(exercise="hello", at=lambda turn: True, note="Your reply to the only turn."),
}
