"""What is wrong with a reply, said before it is sent. The learner may still send it."""

import difflib
from collections.abc import Iterator, Sequence

from bethemodel.core.json_text import parse_json
from bethemodel.core.reply import Call
from bethemodel.core.request import Request


def review(request: Request, text: str, calls: Sequence[Call]) -> list[str]:
    found = list(_against_tool_choice(request, calls))
    for number, call in enumerate(calls, 1):
        label = f"Call {number}: " if len(calls) > 1 else ""
        found += [label + problem for problem in _in_call(request, call)]
    if request.output_schema is not None and not calls:
        found += _in_json(text, request.output_schema, "The reply", "The request asks for JSON, and the reply is")
    elif not text.strip() and not calls:
        found.append("The reply is empty. Type some text, or call a tool.")
    return found


def _against_tool_choice(request: Request, calls: Sequence[Call]) -> Iterator[str]:
    choice = request.tool_choice
    if choice.mode == "none" and calls:
        yield "The request sets tool_choice to none: it wants text, and no tool calls."
    if choice.mode == "required" and not calls:
        yield f"The request's tool_choice requires a call to {' or '.join(choice.names) or 'a tool'}."
    if choice.names and any((request.tool(call.name) or call).name not in choice.names for call in calls):
        yield f"The request's tool_choice allows only {', '.join(choice.names)}."
    if not choice.parallel and len(calls) > 1:
        yield "The request turns parallel tool calls off: it wants one call at a time."


def _in_call(request: Request, call: Call) -> list[str]:
    if (tool := request.tool(call.name)) is None:
        names = {offered.name.lower(): offered.name for offered in request.tools if offered.kind != "hosted"}
        near = difflib.get_close_matches(call.name.lower()[:200], names, n=1)
        advice = f" Did you mean “{names[near[0]]}”?" if near else "" if names else " It offers no tools at all."
        unknown = f"This request offers no tool named “{call.name}”.{advice}"
        return [unknown, *_in_json(call.arguments, {"type": "object"}, "The arguments", "The arguments are")]
    if tool.kind == "custom":
        return []
    schema = {"type": "object"} | (tool.schema or {})
    return _in_json(call.arguments, schema, "The arguments", "The arguments are")


def _in_json(text: str, schema: object, subject: str, lead: str) -> list[str]:
    from bethemodel.desk.validation import problems  # jsonschema is slow to import

    try:
        value = parse_json(text)
    except ValueError as error:
        return [f"{lead} not valid JSON: {error}." if text.strip() else f"{lead} empty."]
    return problems(value, schema, subject)
