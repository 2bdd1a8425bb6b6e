"""Turns for the views to draw, read by the real wires and grouped by a real inbox."""

from dataclasses import replace

from bethemodel.core.inbox import Inbox
from bethemodel.wire import chat
from tests.support import new_turn


def system(text):
    return {"role": "system", "content": text}


def user(text):
    return {"role": "user", "content": text}


def said(text):
    return {"role": "assistant", "content": text}


def ran(call_id, name, arguments, result, content=None):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return [
        {"role": "assistant", "content": content, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": result},
    ]


def admit(body, inbox=None, wire=chat, **labels):
    request = replace(wire.parse({"model": "human", **body}), **labels)
    return (inbox or Inbox()).admit(new_turn(request)).public


def turn_of(*messages, inbox=None, tools=(), **labels):
    return admit({"messages": list(messages), "tools": list(tools)}, inbox, **labels)
