"""One request, in each of OpenAI's two formats. Only the spelling differs."""

from collections.abc import Sequence
from typing import Any

import openai

from bethemodel.agent.messages import Call, Message, Prompt, Reply, Result, Usage
from bethemodel.agent.tools import Tool


def chat(
    client: openai.OpenAI,
    model: str,
    instructions: str,
    history: Sequence[Message],
    tools: Sequence[Tool],
    headers: dict[str, str],
) -> Reply:
    system: list[Any] = [{"role": "system", "content": instructions}] if instructions else []
    offered: list[Any] = [{"type": "function", "function": tool.definition} for tool in tools]
    completion = client.chat.completions.create(
        model=model,
        messages=system + [chat_message(message) for message in history],
        tools=offered or openai.omit,
        extra_headers=headers,
    )
    if not getattr(completion, "choices", None):
        raise _no_reply(client, "The answer is not a chat completion. Check the base URL.")
    choice = completion.choices[0]
    message = choice.message
    calls = [Call(c.id, c.function.name, c.function.arguments) for c in message.tool_calls or [] if c.type != "custom"]
    cut_short = bool(message.refusal) or choice.finish_reason in ("length", "content_filter")
    usage = _usage(completion, "prompt_tokens", "completion_tokens")
    return Reply(message.content or message.refusal or "", tuple(calls), cut_short, usage=usage)


def chat_message(message: Message) -> dict[str, Any]:
    match message:
        case Prompt(text):
            return {"role": "user", "content": text}
        case Reply(text, calls) if calls:
            wishes = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
                for call in calls
            ]
            return {"role": "assistant", "content": text or None, "tool_calls": wishes}
        case Reply(text):
            return {"role": "assistant", "content": text}
        case Result(call, text):
            return {"role": "tool", "tool_call_id": call.id, "content": text}


def responses(
    client: openai.OpenAI,
    model: str,
    instructions: str,
    history: Sequence[Message],
    tools: Sequence[Tool],
    headers: dict[str, str],
) -> Reply:
    # Strict schemas, the default here, allow no optional parameter. We check the arguments ourselves.
    offered: list[Any] = [{"type": "function", **tool.definition, "strict": False} for tool in tools]
    response = client.responses.create(
        model=model,
        instructions=instructions or openai.omit,
        input=[item for message in history for item in responses_items(message)],
        tools=offered or openai.omit,
        store=False,  # the history is ours to keep
        extra_headers=headers,
    )
    if error := getattr(response, "error", None):
        raise _no_reply(client, error.message, error.code)
    if getattr(response, "output", None) is None:
        raise _no_reply(client, "The answer is not a response. Check the base URL.")
    calls = [Call(item.call_id, item.name, item.arguments) for item in response.output if item.type == "function_call"]
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    refusal = "".join(part.refusal for part in parts if part.type == "refusal")
    cut_short = bool(refusal) or response.status == "incomplete"
    usage = _usage(response, "input_tokens", "output_tokens")
    return Reply(response.output_text or refusal, tuple(calls), cut_short, usage=usage)


def responses_items(message: Message) -> list[Any]:
    match message:
        case Prompt(text):
            return [{"role": "user", "content": text}]
        case Reply(text, calls):
            words = [{"role": "assistant", "content": text}] if text or not calls else []
            return words + [
                {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
                for call in calls
            ]
        case Result(call, text):
            return [{"type": "function_call_output", "call_id": call.id, "output": text}]


def _usage(answer: Any, *names: str) -> Usage:
    return Usage(*(getattr(answer.usage, name, 0) or 0 for name in names))  # some servers report none


def _no_reply(client: openai.OpenAI, message: str, code: str | None = None) -> openai.APIError:
    """The SDK raises nothing when a failure arrives with the status 200."""
    import httpx2

    return openai.APIError(message, httpx2.Request("POST", str(client.base_url)), body={"code": code})


WIRES = {"chat": chat, "responses": responses}
