"""The responses and conversations that clients ask the server to keep. They last until the desk stops."""

import secrets
import time
from dataclasses import dataclass, field

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, RequestError
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.fields import invalid, string
from bethemodel.wire.responses import writing
from bethemodel.wire.responses.history import Entry, History, sent_items
from bethemodel.wire.responses.reading import Memory, conversation_named

CANCELLED = Failure(400, "The client cancelled this response.", code="cancelled")


@dataclass
class Conversation:
    metadata: Json
    id: str = field(default_factory=lambda: f"conv_{secrets.token_hex(12)}")
    created: int = field(default_factory=lambda: int(time.time()))
    history: History = field(default_factory=History)


@dataclass
class Record:
    """One response. `given` is all of its input, and `output` is None until it has been answered."""

    turn: InternalTurn
    given: History
    output: list[Entry] | None = None

    @property
    def id(self) -> str:
        return f"resp_{self.turn.id}"

    def body(self) -> Json:
        turn, stamp = self.turn, self.turn
        if isinstance(turn.outcome, Reply) and turn.usage:
            return writing.response(stamp, turn.outcome, turn.usage)
        if turn.outcome is CANCELLED or turn.state == "hung up":
            return writing.unfinished(stamp, "cancelled")
        return writing.failed(stamp, turn.outcome) if isinstance(turn.outcome, Failure) else writing.unfinished(stamp)


class Store:
    """Only the server's own thread changes it. Parsers in other threads look things up, and histories are frozen."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}
        self._conversations: dict[str, Conversation] = {}
        self._entries: dict[str, Entry] = {}

    def recall(self, body: Json) -> Memory:
        previous, name = string(body, "previous_response_id"), conversation_named(body)
        if previous and name:
            raise invalid("conversation", "cannot be used together with 'previous_response_id'.")
        if not previous:
            return Memory(self.conversation(name).history if name else History(), name, self._entries.get)
        if (record := self._records.get(previous)) is None:
            problem = f"Previous response with id '{previous[:200]}' not found. {_WHY_MISSING}"
            raise RequestError(400, problem, code="previous_response_not_found", param="previous_response_id")
        if record.output is None:
            raise invalid("previous_response_id", "names a response that has not been answered.")
        root = record.turn.request.conversation_id or record.id
        return Memory(record.given.then(record.output), root, self._entries.get)

    def begin(self, turn: InternalTurn, memory: Memory) -> Record:
        """Note a turn that has reached the desk. A retry gets the record that it had before."""
        record = Record(turn, memory.history)
        if record.id in self._records:
            return self._records[record.id]
        body = turn.request.body
        stored = body.get("store") is not False
        if stored or conversation_named(body):
            record.given = memory.history.then(self.entries(body, "input", record.id))
        if stored:
            self._records[record.id] = record
        return record

    def complete(self, record: Record) -> None:
        conversation = self._conversations.get(conversation_named(record.turn.request.body))
        if conversation or record.id in self._records:
            items = enumerate(record.body()["output"])
            record.output = [Entry(node, f"{record.id}.output[{index}]") for index, node in items]
            self.add([*record.given.latest, *record.output], conversation)

    def entries(self, body: Json, key: str, owner: str) -> list[Entry]:
        sent = sent_items(body, key, self._entries.get)
        return [node if isinstance(node, Entry) else Entry(node, f"{owner}.{place}") for place, node in sent]

    def add(self, entries: list[Entry], conversation: Conversation | None) -> None:
        self._entries.update((entry.id, entry) for entry in entries)
        if conversation:
            conversation.history = conversation.history.then(entries)

    def record(self, name: str) -> Record:
        if name not in self._records:
            raise RequestError(404, f"Response with id '{name[:200]}' not found. {_WHY_MISSING}")
        return self._records[name]

    def delete_record(self, name: str) -> None:
        """Later responses in its chain keep what they were given."""
        record = self.record(name)
        del self._records[name]
        if not conversation_named(record.turn.request.body):
            for entry in (*record.given.latest, *(record.output or ())):
                if entry.place.startswith(name) and self._entries.get(key := entry.id) is entry:
                    del self._entries[key]

    def conversation(self, name: str) -> Conversation:
        if (conversation := self._conversations.get(name)) is None:
            problem = f"Conversation with id '{name[:200]}' not found. Create one with POST /v1/conversations."
            raise RequestError(404, problem, param="conversation")
        return conversation

    def add_conversation(self, conversation: Conversation) -> None:
        self._conversations[conversation.id] = conversation

    def delete_conversation(self, name: str) -> None:
        del self._conversations[self.conversation(name).id]

    def delete_entry(self, conversation: Conversation, entry: Entry) -> None:
        conversation.history = History(tuple(kept for kept in conversation.history.entries() if kept is not entry))
        self._entries.pop(entry.id, None)


_WHY_MISSING = "A response is kept only if 'store' is true, and only until the desk stops."
