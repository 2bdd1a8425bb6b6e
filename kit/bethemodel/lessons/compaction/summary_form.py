"""The form on which lesson 7's agent asks for a summary, and how a filled one is read.

It is an output schema, so the desk shows its fields under the request, where they stay while the history is scrolled.
The fields say what an id is for, so that no script has to understand a sentence.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bethemodel.agent import Prompt, Reply, Result, Tool
from bethemodel.agent.messages import Call, Message, Usage, utf8_safe
from bethemodel.agent.model import Model
from bethemodel.agent.wires import chat_message
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import split_by_label

# No field asks for the receipt. Whether to keep it is the writer's choice, and the likeliest loss.
_DESCRIPTIONS = {
    "done": N_("What is done, and must not be done again."),
    "avoid": N_("The id of each thing that failed or was ruled out, and why."),
    "next_table": N_("The one rate table to use next. Only its id."),
    "notes": N_("Anything else that is worth keeping, or is still unknown."),
}


@dataclass(frozen=True)
class Form:
    """What a summary says in each field."""

    done: str = ""
    avoid: str = ""
    next_table: str = ""
    notes: str = ""

    def as_json(self) -> str:
        """Write the fields that are filled in, as a model would."""
        return json.dumps(self._filled_fields(), ensure_ascii=False)

    def as_lines(self) -> str:
        """Write the fields that are filled in, a line for each, for a person to read."""
        return "\n".join(f"{name}: {text}" for name, text in self._filled_fields().items())

    def _filled_fields(self) -> dict[str, str]:
        return {name: text for name, text in asdict(self).items() if text}


def read_form(summary: str) -> Form:
    """Read a summary as JSON, or else as labelled lines. One with no fields at all is taken as notes."""
    try:
        # The desk puts whatever was typed in the reply box in front of the form's JSON.
        written, _end = json.JSONDecoder().raw_decode(summary, summary.index("{"))
    except (ValueError, RecursionError):
        written = {}
    fields = {name: _as_text(written[name]) for name in _DESCRIPTIONS if name in written}
    fields = fields or split_by_label(summary, _DESCRIPTIONS)
    return Form(**fields) if fields else Form(notes=summary)


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(value or "")


def summary_request(focus: str = "") -> Prompt:
    """Make the message that asks the model for a summary. `focus` is what the user wants kept above all."""
    lines = [_("Summarise the conversation so far on the form, with exact ids. Whatever you leave out is gone.")]
    if focus.strip():
        lines.append(_("Above all, keep this in `notes`: {focus}").format(focus=utf8_safe(focus.strip())))
    return Prompt("\n".join(lines))


def summary_schema(history: Sequence[Message]) -> dict[str, Any]:
    """Return the form as a JSON Schema. Once the ticket is closed there is no next table, and nothing is required."""
    is_closed = any(isinstance(message, Result) and message.call.name == "close_ticket" for message in history)
    return {
        "type": "object",
        "properties": {name: {"type": "string", "description": _(text)} for name, text in _DESCRIPTIONS.items()},
        "required": [] if is_closed else ["done", "avoid", "next_table"],
    }


class ModelWithForm(Model):
    """The agent's usual model, except that a request for a summary carries the form as its `response_format`."""

    def ask(self, instructions: str, history: Sequence[Message], tools: Iterable[Tool], purpose: str = "") -> Reply:
        if purpose != "compaction":
            return super().ask(instructions, history, tools, purpose)
        contents = self.request_contents(instructions, history, tools)
        messages: list[Any] = [{"role": "system", "content": instructions}, *map(chat_message, contents.history)]
        schema = summary_schema(history)
        completion = self.client.chat.completions.create(
            model=self.name,
            messages=messages,
            response_format={"type": "json_schema", "json_schema": {"name": "summary", "schema": schema}},
            extra_headers=self._headers(purpose),
        )
        if completion.usage:
            self.usages.append(Usage(completion.usage.prompt_tokens, completion.usage.completion_tokens))
        choice = completion.choices[0]
        calls = [call for call in choice.message.tool_calls or [] if call.type == "function"]
        return Reply(
            text=choice.message.content or "",
            calls=tuple(Call(call.id, call.function.name, call.function.arguments) for call in calls),
            cut_short=choice.finish_reason != "stop",
        )
