"""Tool calls with no help from the API: ask for JSON in the reply's text, and parse it ourselves."""

import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import replace

from bethemodel.agent.messages import Call, Message, Prompt, Reply, Result, sendable
from bethemodel.agent.results import result_heading
from bethemodel.agent.tools import Tool

SHAPE = '{"thought": "why", "tool": "name", "parameters": {...}}'
_FENCED = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL | re.IGNORECASE)


def instruct(instructions: str, tools: Sequence[Tool]) -> str:
    if not tools:
        return instructions
    ending = next((f"call {tool.name}" for tool in tools if tool.final), "answer in plain words, with no JSON")
    rule = f"Reply with one JSON object and nothing else:\n{SHAPE}\nWhen you are done, {ending}."
    return "\n\n".join(filter(None, [instructions, rule, "Tools:\n" + "\n".join(map(_describe, tools))]))


def _describe(tool: Tool) -> str:
    lines = [f"- {tool.name}: {tool.description}"]
    for name, schema in tool.parameters["properties"].items():
        optional = "" if name in tool.parameters.get("required", ()) else " (optional)"
        shape = {key: value for key, value in schema.items() if key != "description"}
        kind = shape["type"] if shape.keys() == {"type"} else json.dumps(shape, ensure_ascii=False)
        lines.append(f"    {name}{optional}: {kind}. {schema.get('description', '')}".rstrip())
    if "$defs" in tool.parameters:
        lines.append(f"    $defs: {json.dumps(tool.parameters['$defs'], ensure_ascii=False)}")
    return "\n".join(lines)


def as_text(history: Sequence[Message]) -> list[Message]:
    """The history with no calls in it: the model's JSON is its words, and a result comes in the user's role."""
    return [_plain(message) for message in history]


def _plain(message: Message) -> Message:
    match message:
        case Result(call, text):
            return Prompt(result_heading(call.name) + text if call.name else text)
        case Reply(text, calls) if calls and not message.written:  # from a history that was made by hand
            thought = json.dumps(text, ensure_ascii=False)
            shape = '{{"thought": {}, "tool": {}, "parameters": {}}}'
            return Reply("\n".join(shape.format(thought, json.dumps(c.name), c.arguments) for c in calls))
        case Reply(text):
            return Reply(message.written or text)
    return message


def read(reply: Reply, tools: Sequence[Tool]) -> Reply:
    """Find the call in a reply. Text that holds none becomes a call with a problem, so the model gets told."""
    text, call_id = reply.text.strip(), f"call_{uuid.uuid4().hex[:16]}"
    if not any(tool.final for tool in tools) and not text.startswith(("{", "[", "```")) and '"tool"' not in text:
        return Reply(reply.text, cut_short=reply.cut_short)  # with no finish tool, plain words are the way to end
    try:
        thought, name, arguments = _parse(fenced[1] if (fenced := _FENCED.fullmatch(text)) else text)
        call = Call(call_id, name, arguments)
    except (ValueError, RecursionError) as error:
        problem = f"Your reply could not be read: {error}. Send one JSON object and nothing else: {SHAPE}"
        thought, call = "", Call(call_id, "", "", problem)
    return replace(reply, text=thought, calls=(call,), written=reply.text or " ")


def _parse(text: str) -> tuple[str, str, str]:
    step = json.loads(text)
    if not isinstance(step, dict) or not isinstance(step.get("tool"), str) or not step["tool"]:
        raise ValueError('it needs "tool", with the name of a tool')
    if unknown := sorted(step.keys() - {"thought", "tool", "parameters"}):
        raise ValueError(f'the key {unknown[0]!r} is unknown, and arguments go inside "parameters"')
    arguments = json.dumps(step.get("parameters", {}), ensure_ascii=False)
    return sendable(str(step.get("thought") or "")), sendable(step["tool"]), sendable(arguments)
