"""Lesson 10's scripted users. Like a real user, each sees only the question or the command that is put to them."""

from collections.abc import Callable

from bethemodel.agent import Rules, ScriptedUser
from bethemodel.i18n import _
from bethemodel.lessons.approvals.commands import has_word, is_deletion


class DecidingUser(ScriptedUser):
    """A scripted user who has one answer for every question, and calls `decide` for the answer to a command."""

    def __init__(
        self, answer_to_questions: str, decide: Callable[[str], str], rules: Rules | None = None, level: str = "default"
    ) -> None:
        super().__init__(rules=rules, level=level)
        self._answer_to_questions = answer_to_questions
        self._decide = decide
        self._prepared_answer = ""

    def ask(self, question: str) -> str:
        """Answer a question, in whatever language and with whatever punctuation it was asked."""
        self._prepared_answer = self._answer_to_questions
        return super().ask(question)

    def approve(self, command: str) -> None:
        """Allow or refuse a command."""
        self._prepared_answer = self._decide(command)
        super().approve(command)

    def next_answer(self) -> str:
        """Return what this user types at the prompt."""
        return self._prepared_answer


def colleague(spare_folder: str) -> DecidingUser:
    """Make a user who allows anything but deleting `build`, and names another folder to delete."""
    refusal = _("No, {needed} holds the release. Delete {spare} instead.").format(needed="build", spare=spare_folder)

    def decide(command: str) -> str:
        may_reach_build = has_word(command, "build") or "*" in command
        return refusal if is_deletion(command) and may_reach_build else "y"

    return DecidingUser(refusal, decide)


def careful_user(rules: Rules | None, level: str) -> DecidingUser:
    """Make a user who reads every command, and refuses those that delete or force."""

    def decide(command: str) -> str:
        words = command.split()
        return "n" if "rm" in words or "--force" in words else "y"

    return DecidingUser(_("Yes, keep it"), decide, rules, level)
