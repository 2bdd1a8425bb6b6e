from tests.lessons.wordings.question import Question

SET_UP = ("def new_agent",)
AFTER_SPLIT = (*SET_UP, 'lesson.play("split")')


def seat(role, after_a_result):
    """Pick one agent's first turn, or its later ones, which include any turn in which a call has been sent back."""
    return lambda turn: turn.request.role == role and (turn.request.items[-1].kind == "result") == after_a_result


QUESTIONS = {
    "briefs": Question(
        exercise="split",
        at=seat("", after_a_result=False),
        before=SET_UP,
        note="The parent's first turn. Stand-ins play both workers from your briefs, and then the parent.",
    ),
    "report": Question(
        exercise="split",
        at=seat("code", after_a_result=True),
        before=SET_UP,
        note="The `code` worker's turn after it has read its file.",
    ),
    "fix": Question(
        exercise="split",
        at=seat("", after_a_result=True),
        before=SET_UP,
        note="The parent's turn after both workers have replied.",
    ),
    "follow_up": Question(
        exercise="why",
        at=seat("", after_a_result=False),
        before=AFTER_SPLIT,
        note="The parent's first turn after the user's follow-up. A stand-in plays every later turn.",
    ),
    "cause": Question(
        exercise="why",
        at=seat("", after_a_result=True),
        before=AFTER_SPLIT,
        note="The parent's last turn, after a new worker has replied about the follow-up.",
    ),
    "alone": Question(
        exercise="alone",
        at=seat("", after_a_result=True),
        before=SET_UP,
        note="The lone agent's turn after it has read both files.",
    ),
}
