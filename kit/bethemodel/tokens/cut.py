"""Stopping a reply at a token limit, as a provider does: wherever that falls, even inside a call's arguments."""

from dataclasses import replace

from bethemodel.core.reply import Reply
from bethemodel.tokens.count import count_reply, count_text
from bethemodel.tokens.vocabulary import encode, encoding


def cut_reply(reply: Reply, limit: int, said: str = "") -> Reply:
    """What fits of `reply`. `said` has gone before it: it counts toward the limit, and cannot be taken back."""
    if count_reply(replace(reply, text=said + reply.text)) <= limit:
        return reply
    text = _head(said + reply.text, limit)[len(said) :]
    left, calls = limit - count_text(said + reply.text), []
    for call in reply.calls:
        left -= count_reply(Reply(calls=(replace(call, arguments=""),)))
        if left < 0:
            break
        calls.append(replace(call, arguments=_head(call.arguments, left)))
        left -= count_text(call.arguments)
    return Reply(text, tuple(calls), "length")


def _head(text: str, count: int) -> str:
    """A character can span tokens, and half of one is left out."""
    return encoding().decode(encode(text)[:count], errors="ignore")
