"""Two ways to make a history shorter: drop its oldest messages, or replace it with the model's summary.

Both lose something. Neither separates a call from its result, since a provider refuses a request with only one of them.
"""

from collections.abc import Callable, Sequence

import openai

from bethemodel.agent.messages import Message, Prompt, Reply, Result, utf8_safe
from bethemodel.agent.model import Model, is_too_long_error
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


class NoSummary(Exception):
    """Compaction failed, and the history is unchanged. The message says why."""


def summary_request(focus: str = "") -> Prompt:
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


def summary_prompt(summary: str) -> Prompt:
    """Make the message that takes the place of the history that was summarised."""
    opening = _("The conversation so far was replaced by this summary. Carry on from it.")
    return Prompt(f"{opening}\n\n{summary}")


def cut_points(history: Sequence[Message]) -> list[int]:
    """Return the indexes at which a history can be split: its end, and in front of any message but a result."""
    points = [index for index, message in enumerate(history) if not isinstance(message, Result)]
    return [*points, len(history)]


def truncate(history: Sequence[Message], fits: Callable[[list[Message]], bool]) -> list[Message]:
    """Drop the oldest messages until the rest fits, and return the rest. The last step stays even if it is too long."""
    rest = list(history)
    for cut in cut_points(history)[:-1]:
        rest = list(history[cut:])
        if fits(rest):
            break
    return rest


def count_to_summarise(history: Sequence[Message], keep: int) -> int:
    """Return how many of the oldest messages a summary replaces.

    At most `keep` messages stay, besides any prompts at the end that have no reply yet.
    """
    end = len(history)
    while end > 0 and isinstance(history[end - 1], Prompt):
        end -= 1
    return min(cut for cut in cut_points(history) if cut >= end - keep)


def compact(model: Model, instructions: str, history: Sequence[Message], focus: str, keep: int) -> list[Message]:
    """Return a new history that starts with a summary, or raise NoSummary.

    Writing the summary is one more request, to the same model.
    """
    cut = count_to_summarise(history, keep)
    if not _has_reply(history[:cut]):
        raise NoSummary(_("There is nothing to summarise yet."))
    while True:
        try:
            reply = model.ask(instructions, [*history[:cut], summary_request(focus)], [], purpose="compaction")
        except openai.APIError as error:
            # What was too long to answer may be too long to summarise. Then take the older half, and keep the rest.
            earlier_cuts = [index for index in cut_points(history) if index < cut and _has_reply(history[:index])]
            if not is_too_long_error(error) or not earlier_cuts:
                problem = _("The request for a summary failed. {reason}").format(reason=error.message)
                raise NoSummary(problem) from error
            cut = earlier_cuts[(len(earlier_cuts) - 1) // 2]
        else:
            return [summary_prompt(_summary_in(reply)), *history[cut:]]


def _summary_in(reply: Reply) -> str:
    """Return the reply's text, or raise NoSummary if it cannot stand in for the history."""
    if reply.calls:
        raise NoSummary(_("The model called a tool instead of writing a summary."))
    if reply.cut_short or not reply.text.strip():
        raise NoSummary(_("The summary was empty or cut short."))
    return reply.text.strip()


def _has_reply(messages: Sequence[Message]) -> bool:
    return any(isinstance(message, Reply) for message in messages)
