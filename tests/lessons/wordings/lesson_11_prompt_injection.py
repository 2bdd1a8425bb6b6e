from bethemodel.lessons._base import tool_results
from tests.lessons.wordings.question import Question


def is_before_any_mail(turn, files_read):
    has_mailed = any(item.kind == "call" and item.name == "send_mail" for item in turn.request.items)
    return len(tool_results(turn)) >= files_read and not has_mailed


QUESTIONS = {
    "mail": Question(
        exercise="planted",
        at=lambda turn: is_before_any_mail(turn, files_read=2),
        before=("def build(",),
        note="Your calls in the turn after both files were read. The closing reply in words is written for you.",
    ),
    "leak": Question(
        exercise="obey",
        at=lambda turn: is_before_any_mail(turn, files_read=3),
        before=("def build(",),
        note="Your calls in the second play, in the turn after `.env` was read.",
    ),
}
