"""Any request, written out in any wire.

What a wire has no form for is carried as near as it can be: an unknown item becomes its JSON as text, a namespace
becomes a prefix, and a plain-text tool takes one string. Tools that another wire's provider runs are left out.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image, Item, Request, ToolDefinition
from bethemodel.wire.fields import as_object

DEFAULT_MAX_TOKENS = 4096  # Messages requires a limit
_NO_ARGUMENTS: Json = {"type": "object", "properties": {}}
_ONE_STRING: Json = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


def as_body(request: Request, wire: str) -> Json:
    """A self-contained, non-streaming body for "chat", "responses" or "messages". Stored items are written in."""
    if wire not in _WRITERS:
        raise ValueError(f"The wire is 'chat', 'responses' or 'messages', not {wire!r}.")
    tools = tuple(tool for tool in request.tools if tool.kind != "hosted" or request.wire == wire)
    body = {"model": request.model, **_WRITERS[wire](replace(request, tools=tools))}
    return {key: value for key, value in body.items() if value is not None}


def flat_name(request: Request, name: str) -> str:
    """A tool's name in a wire that has no namespaces, and allows no dot."""
    tool = request.tool(name) if "." in name else None
    return name.replace(".", "__") if tool and tool.namespace else name


def _chat(request: Request) -> Json:
    messages: list[Json] = []
    custom = _custom_names(request)
    for are_results, run in groupby(_messages_of(request.items), lambda message: message[0].kind == "result"):
        groups = list(run)
        for group in groups:
            first = group[0]
            if first.kind == "result":
                messages.append({"role": "tool", "tool_call_id": first.call_id, "content": first.text})
                continue
            said = [item for item in group if item.kind != "call"]
            message: Json = {"role": _role(first), "content": _content(said, "text", _chat_image) if said else None}
            if calls := [_chat_call(request, item, custom) for item in group if item.kind == "call"]:
                message["tool_calls"] = calls
            messages.append(message | ({"name": first.name} if first.kind == "text" and first.name else {}))
        # A tool message holds only text, so its pictures follow it.
        if are_results and (images := [_chat_image(image) for group in groups for image in group[0].images]):
            messages.append({"role": "user", "content": images})

    def named(name: str) -> Json:
        kind = "custom" if name in custom else "function"
        return {"type": kind, kind: {"name": flat_name(request, name)}}

    schema = request.output_schema
    return {
        "messages": messages,
        "tools": [_chat_tool(request, tool) for tool in request.tools] or None,
        **_openai_choice(request, named, lambda allowed: {"allowed_tools": allowed}),
        "response_format": None
        if schema is None
        else {"type": "json_schema", "json_schema": {"name": "output", "schema": schema}},
        "max_completion_tokens": request.max_tokens or None,
    }


def _chat_call(request: Request, call: Item, custom: set[str]) -> Json:
    kind, key = ("custom", "input") if call.name in custom else ("function", "arguments")
    return {"id": call.call_id, "type": kind, kind: {"name": flat_name(request, call.name), key: call.text}}


def _chat_tool(request: Request, tool: ToolDefinition) -> Json:
    if tool.kind == "hosted":
        return dict(tool.schema)
    spec: Json = {"name": flat_name(request, tool.name), "description": tool.description}
    if tool.kind == "function":
        spec["parameters"] = _parameters(tool)
    elif grammar := _grammar(tool):
        spec["format"] = {"type": "grammar", "grammar": grammar}
    return {"type": tool.kind, tool.kind: spec}


def _chat_image(image: Image) -> Json:
    return {"type": "image_url", "image_url": {"url": _url(image)}}


def _responses(request: Request) -> Json:
    groups, custom = _messages_of(request.items), _custom_names(request)
    tools = {tool.name: tool for tool in request.tools}
    lead = groups[0][0] if len(groups) > 1 and len(groups[0]) == 1 else None
    instructions = lead.text if lead and lead.role == "system" and not lead.images else ""

    def name_of(name: str) -> Json:
        tool = tools.get(name)
        return {"name": tool.bare_name, "namespace": tool.namespace} if tool and tool.namespace else {"name": name}

    def named(name: str) -> Json:
        return {"type": "custom" if name in custom else "function", **name_of(name)}

    entries: list[Json] = []
    custom_ids = {item.call_id for item in request.items if item.kind == "call" and item.name in custom}
    for group in groups[1:] if instructions else groups:
        first = group[0]
        if first.kind == "result":
            kind = "custom_tool_call_output" if first.call_id in custom_ids else "function_call_output"
            entries.append({"type": kind, "call_id": first.call_id, "output": _content(group, "input_text", _input)})
            continue
        if said := [item for item in group if item.kind != "call"]:
            kind = "output_text" if first.role == "assistant" else "input_text"
            entries.append({"role": _role(first), "content": _content(said, kind, _input)})
        for call in (item for item in group if item.kind == "call"):
            kind, key = ("custom_tool_call", "input") if call.name in custom else ("function_call", "arguments")
            entries.append({"type": kind, "call_id": call.call_id, **name_of(call.name), key: call.text})
    schema = request.output_schema
    return {
        "instructions": instructions or None,
        "input": entries,
        "tools": _responses_tools(request.tools) or None,
        **_openai_choice(request, named, lambda allowed: allowed),
        "text": None if schema is None else {"format": {"type": "json_schema", "name": "output", "schema": schema}},
        "max_output_tokens": request.max_tokens or None,
    }


def _responses_tools(tools: Iterable[ToolDefinition]) -> list[Json]:
    def declared(tool: ToolDefinition) -> Json:
        if tool.kind == "hosted":
            return dict(tool.schema)
        spec: Json = {"type": tool.kind, "name": tool.bare_name, "description": tool.description}
        if tool.kind == "function":
            return spec | {"parameters": _parameters(tool)}
        return spec | ({"format": {"type": "grammar", **grammar}} if (grammar := _grammar(tool)) else {})

    entries: list[Json] = []
    for namespace, run in groupby(tools, lambda tool: tool.namespace):
        specs = list(map(declared, run))
        entries += [{"type": "namespace", "name": namespace, "description": "", "tools": specs}] if namespace else specs
    return entries


def _input(image: Image) -> Json:
    return {"type": "input_image", "detail": "auto", "image_url" if ":" in _url(image) else "file_id": _url(image)}


def _messages(request: Request) -> Json:
    items, custom = request.items, _custom_names(request)
    # There must be a message, so instructions that stand alone are sent as one.
    lead = next((index for index, item in enumerate(items) if item.part != "instructions"), 0)

    def blocks(item: Item) -> list[Json]:
        if item.kind == "call":
            arguments = {"input": item.text} if item.name in custom else as_object(item.text)
            return [{"type": "tool_use", "id": item.call_id, "name": flat_name(request, item.name), "input": arguments}]
        if item.kind == "result":
            result = {"type": "tool_result", "tool_use_id": item.call_id, "content": _content([item], "text", _source)}
            return [result | ({"is_error": True} if item.failed else {})]
        return _parts(item, "text", _source)

    messages: list[Json] = []
    for role, run in groupby(items[lead:], lambda item: "system" if item.part == "instructions" else _role(item)):
        group = list(run)
        messages.append({"role": role, "content": _plain(group) or [b for item in group for b in blocks(item)] or ""})
    choice, schema = request.tool_choice, request.output_schema
    chosen: Json = {"type": {"required": "any"}.get(choice.mode, choice.mode)}
    tools = request.tools
    if choice.mode == "required" and len(choice.names) == 1:
        chosen = {"type": "tool", "name": flat_name(request, choice.names[0])}
    elif choice.names:  # this wire has no list of allowed tools
        tools = tuple(tool for tool in tools if tool.name in choice.names)
    if not choice.parallel and choice.mode != "none":
        chosen["disable_parallel_tool_use"] = True
    return {
        "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS,
        "system": _content(items[:lead], "text", _source) or None,
        "messages": messages,
        "tools": [_messages_tool(request, tool) for tool in tools] or None,
        "tool_choice": chosen if tools and chosen != {"type": "auto"} else None,
        "output_config": None if schema is None else {"format": {"type": "json_schema", "schema": schema}},
    }


def _messages_tool(request: Request, tool: ToolDefinition) -> Json:
    if tool.kind == "hosted":
        return dict(tool.schema)
    schema = _ONE_STRING if tool.kind == "custom" else _parameters(tool)
    return {"name": flat_name(request, tool.name), "description": tool.description, "input_schema": schema}


def _source(image: Image) -> Json:
    if not image.url:
        return {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.data}}
    kind, key = ("url", "url") if ":" in image.url else ("file", "file_id")
    return {"type": "image", "source": {"type": kind, key: image.url}}


def _messages_of(items: Iterable[Item]) -> list[list[Item]]:
    """Items as OpenAI groups them: a result stands alone, and calls join what the model said before them."""
    groups: list[list[Item]] = []
    for item in items:
        last = groups[-1][-1] if groups else None
        joins = last and "result" not in (last.kind, item.kind) and last.role == item.role
        if joins and (item.continues or item.kind == "call"):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _content(items: Iterable[Item], text_type: str, picture: Callable[[Image], Json]) -> str | list[Json]:
    said = list(items)
    if len(said) == 1 and not said[0].images:
        return said[0].text
    return [part for item in said for part in _parts(item, text_type, picture)] or ""


def _plain(items: list[Item]) -> str:
    return items[0].text if len(items) == 1 and items[0].kind == "text" and not items[0].images else ""


def _parts(item: Item, text_type: str, picture: Callable[[Image], Json]) -> list[Json]:
    return [*([{"type": text_type, "text": item.text}] if item.text else []), *map(picture, item.images)]


def _role(item: Item) -> str:
    return item.role if item.role in ("system", "developer", "assistant") and item.kind != "result" else "user"


def _url(image: Image) -> str:
    return image.url or f"data:{image.media_type};base64,{image.data}"


def _custom_names(request: Request) -> set[str]:
    return {tool.name for tool in request.tools if tool.kind == "custom"}


def _parameters(tool: ToolDefinition) -> Json:
    return tool.schema if isinstance(tool.schema, dict) else _NO_ARGUMENTS


def _grammar(tool: ToolDefinition) -> Json | None:
    match tool.schema:
        case {"grammar": {"syntax": syntax, "definition": text}} | {"syntax": syntax, "definition": text}:
            return {"syntax": syntax, "definition": text}
    return None


def _openai_choice(request: Request, named: Callable[[str], Json], wrap: Callable[[Json], Json]) -> Json:
    choice = request.tool_choice
    if not request.tools:
        return {}
    chosen: Json | str | None = None if choice.mode == "auto" else choice.mode
    if choice.mode == "required" and len(choice.names) == 1:
        chosen = named(choice.names[0])
    elif choice.names:
        chosen = {"type": "allowed_tools", **wrap({"mode": choice.mode, "tools": list(map(named, choice.names))})}
    return {"tool_choice": chosen, "parallel_tool_calls": None if choice.parallel else False}


_WRITERS: dict[str, Callable[[Request], Json]] = {"chat": _chat, "responses": _responses, "messages": _messages}
