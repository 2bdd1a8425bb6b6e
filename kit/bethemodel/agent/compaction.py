"""Two ways to make a history shorter: drop its oldest messages, or replace it with the model's summary.

Both lose something. Neither separates a call from its result, since a provider refuses a request with only one of them.
"""

from collections.abc import Callable, Sequence

import openai

from bethemodel.agent.messages import Message, Prompt, Reply, Result, utf8_safe
from bethemodel.agent.model import Model, is_too_long_error
from bethemodel.i18n import N_, _

# Recordings of the agent hold these words, so rewording them would stop those from replaying.
_SUMMARY_REQUEST = N_("""\
Summarise the conversation so far, in plain text and with no tool call. Your summary will replace it, \
so whatever you leave out is gone. Keep:
- the user's task and rules
- decisions and their reasons, and what was tried and failed
- what is already done and must not be done again
- exact file names, ids and values
- the latest test results
- what is still unknown, and the next step""")


class NoSummary(Exception):
    """Compaction failed, and the history is unchanged. The message says why."""


def summary_request(focus: str = "") -> Prompt:
    """Make the message that asks the model for a summary. `focus` is what the user wants kept above all."""
    paragraphs = [_(_SUMMARY_REQUEST)]
    if focus.strip():
        paragraphs.append(_("Above all, focus on: {focus}").format(focus=utf8_safe(focus.strip())))
    return Prompt("\n\n".join(paragraphs))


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


def compact(model: Model, instructions: str, history: Sequence[Message], request: Prompt, keep: int) -> list[Message]:
    """Return a new history that starts with a summary, or raise NoSummary.

    Writing the summary is one more turn, with the same model, whose last message is `request`.
    """
    cut = count_to_summarise(history, keep)
    if not _has_reply(history[:cut]):
        raise NoSummary(_("There is nothing to summarise yet."))
    while True:
        try:
            reply = model.ask(instructions, [*history[:cut], request], [], purpose="compaction")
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
