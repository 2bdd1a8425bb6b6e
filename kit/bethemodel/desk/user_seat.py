"""The user's seat at the desk: showing an agent's question, and taking the answer."""

from bethemodel.core.json_text import Json
from bethemodel.desk import views
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Action
from bethemodel.desk.state import DeskState
from bethemodel.i18n import _


class AnswerAsUser(Action):
    """Answer one question. It is named, so that a late click cannot allow a command that was never seen."""

    question: str
    text: str

    def perform(self, state: DeskState) -> Json:
        if not state.user_seat.answer(self.question, self.text):
            raise UserError(_("That question is no longer waiting, so your answer was not used."))
        return views.take_snapshot(state)
