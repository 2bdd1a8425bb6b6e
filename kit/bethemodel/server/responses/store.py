"""The responses and conversations that clients ask the server to keep. They last until the desk stops."""

import secrets
import time
from dataclasses import dataclass, field

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, RequestError
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.fields import invalid, string
from bethemodel.wire.responses import writing
from bethemodel.wire.responses.history import History, StoredContext, StoredItem, sent_items
from bethemodel.wire.responses.reading import read_conversation_id

CANCELLED = Failure(400, "The client cancelled this response.", code="cancelled")
_WHY_MISSING = "A response is kept only if 'store' is true, and only until the desk stops."


@dataclass
class StoredConversation:
    """A list of items that a client has named. Each response in it adds its input and its output."""

    metadata: Json
    id: str = field(default_factory=lambda: f"conv_{secrets.token_hex(12)}")
    created_at: int = field(default_factory=lambda: int(time.time()))
    history: History = field(default_factory=History)


@dataclass
class StoredResponse:
    """One response, from the moment that its turn reaches the desk."""

    turn: InternalTurn
    input: History  # all that the model was given. Its `latest` items are those that this request sent
    output: list[StoredItem] | None = None  # None until the turn has been answered

    @property
    def id(self) -> str:
        """The id by which a client refers to it."""
        return writing.response_id(self.turn)

    def body(self) -> Json:
        """Return its JSON, as the turn stands now."""
        turn = self.turn
        if isinstance(turn.outcome, Reply) and turn.usage:
            return writing.write_response(turn, turn.outcome, turn.usage)
        if turn.outcome is CANCELLED or turn.state == "hung up":
            return writing.write_empty_response(turn, "cancelled")
        if isinstance(turn.outcome, Failure):
            return writing.write_failed_response(turn, turn.outcome)
        return writing.write_empty_response(turn)


class Store:
    """Responses, conversations and their items, by id. A method raises RequestError for an id that is not here.

    Only the event loop changes it. Parsers in worker threads only look items up, and histories are frozen.
    """

    def __init__(self) -> None:
        self._responses: dict[str, StoredResponse] = {}
        self._conversations: dict[str, StoredConversation] = {}
        self._items: dict[str, StoredItem] = {}

    def context_for(self, body: Json) -> StoredContext:
        """Return the history that a request continues, through `previous_response_id` or `conversation`."""
        previous_id = string(body, "previous_response_id")
        conversation_id = read_conversation_id(body)
        if previous_id and conversation_id:
            raise invalid("conversation", "cannot be used together with 'previous_response_id'.")
        if previous_id:
            return self._context_after(previous_id)
        history = self.get_conversation(conversation_id).history if conversation_id else History()
        return StoredContext(history, conversation_id, self._items.get)

    def _context_after(self, previous_id: str) -> StoredContext:
        previous = self._responses.get(previous_id)
        if previous is None:
            problem = f"Previous response with id '{previous_id[:200]}' not found. {_WHY_MISSING}"
            raise RequestError(400, problem, code="previous_response_not_found", param="previous_response_id")
        if previous.output is None:
            raise invalid("previous_response_id", "names a response that has not been answered.")
        chain_id = previous.turn.request.conversation_id or previous.id  # the desk shows a chain as one conversation
        return StoredContext(previous.input.extended(previous.output), chain_id, self._items.get)

    def add_response(self, turn: InternalTurn, history: History) -> StoredResponse:
        """Return the response for a turn that has reached the desk, and keep it unless the client said not to.

        A retry gets the one that it had before.
        """
        response = StoredResponse(turn, history)
        if response.id in self._responses:
            return self._responses[response.id]
        body = turn.request.body
        wants_storing = body.get("store") is not False
        if wants_storing or read_conversation_id(body):
            response.input = history.extended(self.read_items(body, "input", response.id))
        if wants_storing:
            self._responses[response.id] = response
        return response

    def add_output(self, response: StoredResponse) -> None:
        """Keep the items of a response that has been answered, and add them to its conversation if it has one."""
        conversation = self._conversations.get(read_conversation_id(response.turn.request.body))
        if conversation or response.id in self._responses:
            nodes = response.body()["output"]
            response.output = [StoredItem(node, f"{response.id}.output[{index}]") for index, node in enumerate(nodes)]
            self.add_items([*response.input.latest, *response.output], conversation)

    def get_response(self, response_id: str) -> StoredResponse:
        """Return a response, answered or not."""
        if response_id not in self._responses:
            raise RequestError(404, f"Response with id '{response_id[:200]}' not found. {_WHY_MISSING}")
        return self._responses[response_id]

    def delete_response(self, response_id: str) -> None:
        """Forget a response, and the items that only it brought. Later ones in its chain keep what they were given."""
        response = self.get_response(response_id)
        del self._responses[response_id]
        if read_conversation_id(response.turn.request.body):
            return  # the items are the conversation's now
        for item in (*response.input.latest, *(response.output or ())):
            is_its_own = item.json_path.startswith(response_id)  # and not one that it only referred to
            item_id = item.id
            if is_its_own and self._items.get(item_id) is item:
                del self._items[item_id]

    def add_conversation(self, conversation: StoredConversation) -> None:
        """Keep a new conversation."""
        self._conversations[conversation.id] = conversation

    def get_conversation(self, conversation_id: str) -> StoredConversation:
        """Return a conversation."""
        if conversation_id not in self._conversations:
            advice = "Create one with POST /v1/conversations."
            problem = f"Conversation with id '{conversation_id[:200]}' not found. {advice}"
            raise RequestError(404, problem, param="conversation")
        return self._conversations[conversation_id]

    def delete_conversation(self, conversation_id: str) -> None:
        """Forget a conversation, but not its items."""
        conversation = self.get_conversation(conversation_id)
        del self._conversations[conversation.id]

    def read_items(self, body: Json, key: str, owner_id: str) -> list[StoredItem]:
        """Return the items under `key`, ready to be stored. The place of a new one starts with `owner_id`."""
        return [
            node if isinstance(node, StoredItem) else StoredItem(node, f"{owner_id}.{json_path}")
            for json_path, node in sent_items(body, key, self._items.get)
        ]

    def add_items(self, items: list[StoredItem], conversation: StoredConversation | None) -> None:
        """Keep items so that a request can refer to them, and put them at the end of the conversation, if any."""
        for item in items:
            self._items[item.id] = item
        if conversation:
            conversation.history = conversation.history.extended(items)

    def delete_item(self, conversation: StoredConversation, item: StoredItem) -> None:
        """Take an item out of a conversation, and forget it."""
        kept = tuple(other for other in conversation.history.all_items() if other is not item)
        conversation.history = History(kept)
        self._items.pop(item.id, None)
