"""Keeping credentials out of whatever is saved. A turn never holds its HTTP headers, but a body can carry them too."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bethemodel._system import home
from bethemodel.core.desk_token import DESK_TOKEN_PATTERN
from bethemodel.core.request import Request

REMOVED = "[removed]"

_SECRET_NAME = re.compile(r"(authorization|api[-_]?key|(^|[-_])token|secret|password|cookie|credentials?)$", re.I)
_SECRET_TEXT = re.compile(
    rf"{home.API_KEY_PATTERN.pattern}|{DESK_TOKEN_PATTERN.pattern}|(?<=desk_token=)[0-9a-f]{{48}}"
    r"|sk-(?<![ai]sk-)(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{32,})"  # but not task- or disk-
    r"|gh[opusr]_\w{30,}|github_pat_\w{30,}"
)
_URL_SECRET = re.compile(r"(?<=://)[^/?#]+(?=@)|(?<=\?).+")
# The conversation and its schemas are the model's business: a tool may well have an argument called "password".
_CONTENT = ("messages", "parameters", "input_schema", "schema", "format", "arguments", "input_examples")
_UNLIKE_A_WORD = re.compile(r"(?=.*\d).{8}|.{20}")  # "password" as a password must not be removed from all text


class Redactor:
    """Learns secrets from the fields that carry them, and then removes them from any text as well."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._secrets = set(known) - {""}
        self._fields: dict[tuple[str, str], str] = {}

    def request(self, request: Request) -> Request:
        """The request with its credential fields blanked. Its text still has to go through `value`."""
        tools = (replace(it, schema=self._settings(it.schema)) if it.kind == "hosted" else it for it in request.tools)
        return replace(request, body=self._settings(request.body), tools=tuple(tools))

    def finds(self, request: Request) -> bool:
        return self.request(request) != request or self.text(text := request.text()) != text

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(key): self.value(child) for key, child in value.items()}
        if isinstance(value, list):
            return [self.value(child) for child in value]
        return self.text(value) if isinstance(value, str) else value

    def text(self, text: str) -> str:
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, REMOVED)
        return _SECRET_TEXT.sub(REMOVED, text)

    def echo(self, sent: str) -> str:
        """A Responses reply repeats the request's settings, so it has the same fields."""
        for (key, secret), blanked in self._fields.items():
            for colon in (":", ": "):
                name = json.dumps(key) + colon
                sent = sent.replace(name + json.dumps(secret), name + json.dumps(blanked))
        return sent

    def _settings(self, node: Any, key: str = "", *, hidden: bool = False) -> Any:
        if key in _CONTENT and not hidden:
            return node
        named = bool(_SECRET_NAME.search(key))
        hidden = hidden or named or key.lower().endswith(("headers", "secrets"))
        if isinstance(node, list):  # among the input, only an item that declares tools has settings
            plain = (key == "input" and not (isinstance(child, dict) and "tools" in child) for child in node)
            return [it if skip else self._settings(it, hidden=hidden) for it, skip in zip(node, plain, strict=True)]
        if isinstance(node, dict):
            return {name: self._settings(child, name, hidden=hidden) for name, child in node.items()}
        if not isinstance(node, str) or not node:
            return node
        blanked = REMOVED if hidden else _URL_SECRET.sub(REMOVED, node) if key.endswith("url") else node
        if blanked != node:
            self._fields[key, node] = blanked
        if named and _UNLIKE_A_WORD.match(bare := node.removeprefix("Bearer ")):
            self._secrets |= {bare, json.dumps(bare)[1:-1]}
        return blanked
