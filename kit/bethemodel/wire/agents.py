"""Telling which agent sent a request, in which conversation, and what for.

Headers are read here and kept nowhere: they hold credentials.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from bethemodel.core.headers import PARENT_HEADER, PROTOCOL_HEADER, PURPOSE_HEADER, ROLE_HEADER
from bethemodel.core.json_text import Json, parse_json
from bethemodel.core.request import Purpose, Request

_USER_AGENTS = {"codex": "Codex", "claude-cli/": "Claude Code", "opencode/": "opencode"}
_ID_HEADERS = ("thread-id", "session-id", "x-claude-code-session-id", "x-opencode-session-id", "x-session-id")
_ASKS_FOR_SUMMARY = re.compile(r"\bsummar(y|i[sz]e)\b.{0,80}\bconversation\b", re.IGNORECASE | re.DOTALL)


def identify_client(request: Request, headers: Mapping[str, str]) -> Request:
    agent = _agent(headers)
    # Copilot's only id is its cache key. Other programs share one key between conversations.
    cache_key = request.body.get("prompt_cache_key") if agent else None
    ids = (request.conversation_id, *map(headers.get, _ID_HEADERS), cache_key)
    return replace(
        request,
        agent=agent,
        parent_id=headers.get(PARENT_HEADER, ""),
        role=headers.get(ROLE_HEADER, "")[:40],
        text_protocol=headers.get(PROTOCOL_HEADER) == "text",
        conversation_id=next((name for name in ids if name and isinstance(name, str)), ""),
        purpose=_purpose(request, agent, headers) if request.purpose == "turn" else request.purpose,
    )


def _agent(headers: Mapping[str, str]) -> str:
    if "x-initiator" in headers or "x-interaction-type" in headers:  # Copilot does not name itself
        return "Copilot CLI"
    return next((name for start, name in _USER_AGENTS.items() if headers.get("user-agent", "").startswith(start)), "")


def _purpose(request: Request, agent: str, headers: Mapping[str, str]) -> Purpose:
    """Having no tools proves nothing alone: titles, compactions and plain SDK calls all look like that."""
    if headers.get(PURPOSE_HEADER) == "compaction":  # the kit's own agent
        return "compaction"
    codex = _object(headers.get("x-codex-turn-metadata", ""))
    if headers.get("x-interaction-type") == "conversation-compaction" or codex.get("request_kind") == "compaction":
        return "compaction"
    properties = (request.output_schema or {}).get("properties")
    wants_title = not request.tools and isinstance(properties, dict) and list(properties) == ["title"]
    if codex.get("thread_source") == "thread_title" or (agent and wants_title):
        return "title"
    if agent == "opencode" and not request.tools:
        roles = tuple(item.role for item in request.items if not item.continues)
        return (
            "title" if roles == ("system", "user", "user") else "compaction" if roles == ("system", "user") else "turn"
        )
    if agent == "Claude Code" and _appends_a_summary_order(request):
        return "compaction"
    return "turn"


def _appends_a_summary_order(request: Request) -> bool:
    """Claude Code marks nothing. It adds a long order to summarise, so this is a guess, and only ever a label."""
    last = request.items[newest[-1]] if (newest := request.newest()) else None
    if last is None or last.kind != "text" or len(last.text) < 1500 or "<summary>" not in last.text:
        return False
    return any(item.role == "assistant" for item in request.items) and bool(_ASKS_FOR_SUMMARY.search(last.text[:5000]))


def _object(text: str) -> Json:
    try:
        value = parse_json(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
