"""Grouping turns into conversations: by the client's id where there is one, and by shared history otherwise."""

from collections.abc import Hashable, Iterator, Sequence

from bethemodel.core.interning import sharing
from bethemodel.core.reply import Reply
from bethemodel.core.request import Item
from bethemodel.core.turn import InternalTurn


class Conversations:
    """Not thread-safe by itself: the inbox calls it under its lock."""

    def __init__(self) -> None:
        self._count = 0
        self._by_id: dict[str, InternalTurn] = {}
        self._by_trace: dict[Hashable, InternalTurn] = {}  # what a later request would carry if it continued that turn
        self._summaries: list[tuple[str, InternalTurn]] = []

    def begin(self) -> int:
        """The number of a new conversation."""
        self._count += 1
        return self._count

    def place(self, turn: InternalTurn) -> None:
        """Set the turn's `conversation`, and `previous` to the turn that it follows."""
        request = turn.request
        if request.purpose == "rewind":  # no client sent it, so it neither follows a turn nor is followed
            turn.conversation = self.begin()
            return
        dialogue = _dialogue(request.items)
        histories = list(_histories(dialogue))
        named = self._by_id.get(request.conversation_id)
        previous = self._continued(dialogue, histories) if request.purpose != "title" else None
        # A client may use a new id to ask for a summary. Otherwise two ids are two conversations.
        other_id = previous and previous.request.conversation_id not in ("", request.conversation_id)
        if previous and other_id and request.conversation_id and request.purpose == "turn":
            previous = None
        if named and (previous is None or previous.conversation != named.conversation):
            previous = named
        turn.conversation = previous.conversation if previous else self.begin()
        turn.parent = previous.parent if previous else self._by_id.get(request.parent_id)
        if previous and "title" not in (request.purpose, previous.request.purpose):
            turn.previous = previous
            turn.request = sharing(request, previous.request)
        self._by_id[f"resp_{turn.id}"] = turn  # what a chain of stored responses that starts here is called
        if request.conversation_id and (request.purpose != "title" or named is None):
            self._by_id[request.conversation_id] = turn
        if histories and request.purpose != "title":
            self._by_trace[histories[-1]] = turn

    def remember_reply(self, turn: InternalTurn) -> None:
        if not isinstance(reply := turn.outcome, Reply) or turn.request.purpose in ("title", "rewind"):
            return
        for call in reply.calls:
            self._by_trace[call.id] = turn
        if reply.text.strip() and (dialogue := _dialogue(turn.request.items)):
            self._by_trace[_exchange(dialogue[-1], reply.text)] = turn
            if turn.request.purpose == "compaction":
                self._summaries = [(reply.text.strip()[:500], turn), *self._summaries[:9]]

    def _continued(self, dialogue: Sequence[Item], histories: Sequence[int]) -> InternalTurn | None:
        if histories and (same := self._by_trace.get(histories[-1])) and same.state == "failed":
            return same
        found = next(filter(None, map(self._by_trace.get, _traces(dialogue, histories))), None)
        for summary, compaction in self._summaries:
            if (found is None or found.number < compaction.number) and any(summary in it.text for it in dialogue[:20]):
                return compaction
        return found


def related_turns(turns: Sequence[InternalTurn], member: InternalTurn) -> list[InternalTurn]:
    """The turns of `member`'s conversation, and of all that are tied to it as parent or worker, however distantly."""
    heads: dict[int, int] = {}
    for turn in turns:  # a parent's turn always comes before its workers'
        above = heads.get(turn.parent.conversation) if turn.parent else None
        heads.setdefault(turn.conversation, above or turn.conversation)
    return [turn for turn in turns if heads[turn.conversation] == heads.get(member.conversation)]


def _dialogue(items: Sequence[Item]) -> list[Item]:
    """Instructions are left out: agents put the date in them, and rewrite them as they go."""
    return [item for item in items if item.part != "instructions"]


def _histories(dialogue: Sequence[Item]) -> Iterator[int]:
    """A hash of each prefix. A call counts by its id, since agents rewrite the spacing of its arguments."""
    running = 0
    for item in dialogue:
        running = hash((running, item.kind, item.role, item.call_id or item.text))
        yield running


def _exchange(asked: Item, answer: str) -> tuple[int, int]:
    return hash(asked.text), hash(answer.strip())


def _traces(dialogue: Sequence[Item], histories: Sequence[int]) -> Iterator[Hashable]:
    """What might tie a request to an earlier turn, latest first."""
    for index in reversed(range(len(dialogue))):
        item = dialogue[index]
        if item.kind == "call" and item.call_id:
            yield item.call_id
        elif index and item.role == "assistant":
            yield _exchange(dialogue[index - 1], item.text)
        if index:
            yield histories[index - 1]
