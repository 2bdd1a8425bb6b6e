"""Two ways to make a history shorter. Both lose something, and neither parts a call from its result."""

from collections.abc import Callable, Sequence

import openai

from bethemodel.agent.messages import Message, Prompt, Reply, Result, sendable
from bethemodel.agent.model import Model, too_long
from bethemodel.i18n import N_, _

REQUEST = N_("""\
Summarise the conversation so far, in plain text and with no tool call. Your summary will replace it, \
so whatever you leave out is gone. Keep:
- the user's task and rules
- decisions and their reasons, and what was tried and failed
- what is already done and must not be done again
- exact file names, ids and values
- the latest test results
- what is still unknown, and the next step""")


class NoSummary(Exception):
    """The message says why. The history is as it was."""


def summary_request(focus: str = "") -> Prompt:
    """Make the message that asks the model for a summary. `focus` is what the user wants kept above all."""
    if not focus.strip():
        return Prompt(_(REQUEST))
    emphasis = _("Above all, focus on: {focus}").format(focus=sendable(focus.strip()))
    return Prompt(f"{_(REQUEST)}\n\n{emphasis}")


def summary_prompt(summary: str) -> Prompt:
    """Make the message that takes the place of the history that was summarised."""
    opening = _("The conversation so far was replaced by this summary. Carry on from it.")
    return Prompt(f"{opening}\n\n{summary}")


def cuts(history: Sequence[Message]) -> list[int]:
    """Where a history can be split: anywhere but in front of a result."""
    return [index for index, message in enumerate(history) if not isinstance(message, Result)] + [len(history)]


def truncate(history: Sequence[Message], fits: Callable[[list[Message]], bool]) -> list[Message]:
    """The longest ending that fits. The last step stays even if it does not."""
    rest = list(history)
    for cut in cuts(history)[:-1]:
        if fits(rest := list(history[cut:])):
            break
    return rest


def split(history: Sequence[Message], keep: int) -> int:
    """Where the summary ends: at most `keep` messages stay, besides a prompt that has no answer yet."""
    end = len(history)
    while end and isinstance(history[end - 1], Prompt):
        end -= 1
    return next(cut for cut in cuts(history) if cut >= end - keep)


def compact(model: Model, instructions: str, history: Sequence[Message], focus: str, keep: int) -> list[Message]:
    """A new history that starts with a summary. Writing it is one more request, to the same model."""
    request = summary_request(focus)
    cut = split(history, keep)
    if not _has_reply(history[:cut]):
        raise NoSummary("there is nothing to summarise yet.")
    while True:
        try:
            reply = model.ask(instructions, [*history[:cut], request], [], purpose="compaction")
            break
        except openai.APIError as error:
            # What was too long to answer may be too long to summarise. Then take the older half, and keep the rest.
            earlier = [index for index in cuts(history) if index < cut and _has_reply(history[:index])]
            if not too_long(error) or not earlier:
                raise NoSummary(f"the request for a summary failed. {error.message}") from error
            cut = earlier[(len(earlier) - 1) // 2]
    if reply.calls:
        raise NoSummary("the model called a tool instead of writing a summary.")
    if reply.cut_short or not reply.text.strip():
        raise NoSummary("the summary was empty or cut short.")
    return [summary_prompt(reply.text.strip()), *history[cut:]]


def _has_reply(messages: Sequence[Message]) -> bool:
    return any(isinstance(message, Reply) for message in messages)
