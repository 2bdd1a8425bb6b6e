"""How lesson 7's agent asks for a summary: as labelled lines, which a script can read without understanding prose."""

from bethemodel.agent import Prompt
from bethemodel.agent.messages import utf8_safe
from bethemodel.i18n import N_, _

# The lines of a summary: each label, and what belongs after it. A program may look for a label, so none is translated.
SUMMARY_LINES = {
    "TASK": N_("the user's task and rules"),
    "DONE": N_("what must not be done again, with its proof, and the latest test results"),
    "AVOID": N_("what failed or was ruled out, and why"),
    "NEXT": N_("only the next steps, with the ids that they need"),
    "UNKNOWN": N_("what is still unknown"),
}
FOCUS_LABEL = "FOCUS"  # one more line, when the user has said what to keep


def labelled_summary_request(focus: str = "") -> Prompt:
    """Make the message that asks the model for a summary. `focus` is what the user wants kept above all.

    It asks for labelled lines, as real agents do. They remind the writer of each kind of fact, and tell the reader
    whether a value is one to use or one to avoid.
    """
    opening = _(
        "Summarise the conversation so far, with no tool call. Whatever you leave out is gone. "
        "Write these lines, with these labels and exact ids and file names:"
    )
    lines = [f"{label}: {_(meaning)}" for label, meaning in SUMMARY_LINES.items()]
    if focus.strip():
        meaning = _("only what the user wants kept above all, which is: {focus}").format(focus=utf8_safe(focus.strip()))
        lines.append(f"{FOCUS_LABEL}: {meaning}")
    return Prompt("\n".join([opening, *lines]))
