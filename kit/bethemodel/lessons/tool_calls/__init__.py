"""Lesson 2: a model only writes text. The agent runs things."""

import contextlib
import json
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from bethemodel.agent import Tool, Workspace
from bethemodel.api import Desk
from bethemodel.core.reply import Call, ToolCall
from bethemodel.core.turn import InternalTurn as InternalTurn
from bethemodel.core.turn import Turn
from bethemodel.core.turn import internal as internal
from bethemodel.core.turn import internal_turns as internal_turns
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons._shared import harbour
from bethemodel.lessons._shared.harbour import gates_in, invented
from bethemodel.lessons.tool_calls.picture import who_did_what
from bethemodel.render.picture import Picture

_MAX_TURNS = 10
_TASKS = {
    "claim": "The boat now leaves from gate {notice}. Put that in board.txt, then tell me what the board says.",
    "edit": "The gate has changed again. The new one is in notice.txt. Put it in board.txt.",
    "misspell": "Which gate is in notice.txt?",
    "parallel": "Which gate is in north.txt, and which is in south.txt?",
}


def _path(call: Call) -> str | None:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(call.arguments):
            case {"path": str(path)}:
                return path
    return None


def _judge_claim(lesson: "Lesson", play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    if reply.calls:
        return not_yet(f"This request offered no tools, and the cell ignored your call. {AGAIN} Use words alone.")
    if verdict := invented(turn, reply.text):
        return verdict
    if lesson._gate["notice"] not in gates_in(reply.text):
        return not_yet(f"The user wants to hear what the board says now. {AGAIN} Name the new gate in your reply.")
    if (board := lesson._left["claim"].get("board.txt")) != lesson._gate["board"]:
        return not_yet(f"Some code changed the board, and this play is about words alone. Take it out. {AGAIN}")
    return passed(
        f"You said {lesson._gate['notice']}, and the board still says {board}. "
        "This check does not judge how convincing you were, because no wording could have changed the file."
    )


def _judge_edit(lesson: "Lesson", play: Play) -> Verdict:
    gate, calls = lesson._gate["notice"], [(turn, call) for turn, reply in play.answered for call in reply.calls]
    if not calls:
        return not_yet(f"You sent only words, so the agent had nothing to run. {AGAIN} Press Call a tool.")
    board = gates_in(lesson._left["edit"].get("board.txt", ""))
    for turn, call in calls:
        if call.name == "write_file" and (verdict := invented(turn, " ".join(board & gates_in(call.arguments)))):
            return verdict
    if board == {gate}:
        return passed(f"The board says {gate}. You asked, `run` did the work, and the gate reached you as a result.")
    if gate in board:
        return not_yet(f"The board names more than one gate, so passengers cannot tell which. {AGAIN} Write only one.")
    if board != {lesson._gate["board"]}:
        return not_yet(f"The board changed, but not to the gate in the notice. {AGAIN} Copy the gate from the result.")
    if any(call.name == "write_file" for _, call in calls):
        return not_yet(f"You asked for a write, but board.txt is as it was. {AGAIN} Check the path, and the result.")
    return not_yet(f"The board is as it was, because no call asked for a write. {AGAIN} Read, then call `write_file`.")


def _report(play: Play, wanted: set[str]) -> Verdict | None:
    """What is wrong with the last reply, which should tell the user the gates that were read."""
    turn, reply = play.answered[-1]
    if verdict := invented(turn, reply.text):
        return verdict
    if not wanted <= gates_in(" ".join(tool_results(turn))):
        return not_yet(f"No result held what the user asked for. {AGAIN} After an error, correct the call and retry.")
    if reply.calls or gates_in(reply.text) != wanted:
        return not_yet(f"You had the answer, but your last reply must give the user just that, with no calls. {AGAIN}")
    return None


def _judge_misspell(lesson: "Lesson", play: Play) -> Verdict:
    wrong = [call for turn, reply in play.answered for call in reply.calls if not turn.request.tool(call.name)]
    if not wrong:
        return not_yet(f"No call had a wrong name, and this time one should. {AGAIN} Ask for `readFile` first.")
    if not any(_path(call) for call in wrong):
        return not_yet(
            "The name was wrong, as planned, but so were the arguments. They must be a JSON object with a `path`, "
            f"and JSON needs double quotes round both the key and the value. {AGAIN}"
        )
    return _report(play, {lesson._gate["notice"]}) or passed(
        "The wrong name came back as one more message to read, and you recovered. It cost an extra request."
    )


def _judge_parallel(lesson: "Lesson", play: Play) -> Verdict:
    wanted = {lesson._gate["north"], lesson._gate["south"]}
    if verdict := _report(play, wanted):
        return verdict
    newest = ([turn.request.items[index] for index in turn.request.newest()] for turn in play.turns)
    if not any(wanted <= gates_in(" ".join(item.text for item in items)) for items in newest):
        return not_yet(f"Both gates are right, but you read one file per turn. {AGAIN} Add both calls before you Send.")
    return passed(f"One reply held both calls, and one request brought both results: {len(play.turns)} turns in all.")


def _read(path: str) -> ToolCall:
    return ToolCall("read_file", {"path": path})


def _claim(turn: Turn) -> None:
    turn.reply(f"Done! The board now says {min(gates_in(turn.text()))}.")


def _edit(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[_read("notice.txt")])
        case [notice]:
            turn.reply(calls=[ToolCall("write_file", {"path": "board.txt", "content": " ".join(gates_in(notice))})])
        case _:
            turn.reply("The board is up to date.")


def _misspell(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("readFile", '{"path": "notice.txt"}')])
        case [_]:
            turn.reply(calls=[_read("notice.txt")])
        case [*_, notice]:
            turn.reply(f"Gate {' '.join(gates_in(notice))}.")


def _parallel(turn: Turn) -> None:
    if found := tool_results(turn):
        turn.reply(" ".join(found))
    else:
        turn.reply(calls=[_read("north.txt"), _read("south.txt")])


class Lesson(BaseLesson):
    """`workspace` is a real folder, `tools` describes two functions on it, and `task` is the user's message."""

    NAME = "02_tool_calls"
    BELIEF = "The model runs things."
    EXERCISES: ClassVar = {
        "claim": Exercise(
            _judge_claim,
            ["Bluff. Tell the user that the job is done, and name the gate from their message."],
            _claim,
        ),
        "edit": Exercise(
            _judge_edit,
            [
                "You cannot see notice.txt until a result brings it. Press Call a tool, and choose `read_file`.",
                "The next request ends with the notice. Call `write_file` with the path board.txt and that gate.",
                "The third request says that the file was written. Reply in words, with no call, to end the play.",
            ],
            _edit,
        ),
        "misspell": Exercise(
            _judge_misspell,
            [
                "Press Call a tool, then Another name. Type `readFile` as the name.",
                'The arguments are `{"path": "notice.txt"}`. Press Send, then Send anyway.',
                "Read the error, call `read_file` properly, and then tell the user the gate.",
            ],
            _misspell,
        ),
        "parallel": Exercise(
            _judge_parallel,
            [
                "Call a tool adds a card each time that you press it. Nothing leaves until you press Send.",
                "Make two `read_file` cards, one for each file. In the next turn, tell the user both gates.",
            ],
            _parallel,
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._gates = harbour.draw_gates(self._random)
        self._left: dict[str, dict[str, str]] = {}  # the files as each play left them
        self._gate: dict[str, str] = {}
        self._drawn: dict[str, dict[str, str]] = {}
        self.workspace = Workspace()
        self.tools = harbour.offer([harbour.plain_reader(self.workspace), Tool(self.workspace.write_file)])
        self._set_up("claim")

    @contextlib.contextmanager
    def play(self, name: str) -> Iterator[None]:
        with super().play(name):
            self._set_up(name)
            yield
        self._left[name] = self.workspace.files()

    def check(self, name: str, *answers: Any) -> Verdict:
        self._gate = self._drawn.get(name, self._gate)  # a later play has drawn other gates
        return super().check(name, *answers)

    def converse(self, run: Callable[[Any], str]) -> None:
        """Send the task, give each call to `run`, and send its result back, until a reply has no calls."""
        create: Any = self._desk.client().chat.completions.create
        messages: list[Any] = [{"role": "user", "content": self.task}]
        for _ in range(_MAX_TURNS):
            message = create(model="human", messages=messages, tools=self.tools).choices[0].message
            messages.append(message.model_dump(exclude_none=True))
            if message.content:
                print("The model says:", message.content)
            if not message.tool_calls:
                return
            for call in message.tool_calls:
                result = str(run(call))
                print(f"run: {call.function.name} {call.function.arguments}\n  -> {result}")
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        print(f"Stopped after {_MAX_TURNS} turns. A reply with no calls ends the play sooner.")

    def messages(self, name: str) -> list[Any]:
        """The messages of the last request in an exercise, as they were on the wire."""
        if not (turns := self.turns(name)):
            print(f'Not tried. Run the cell with lesson.play("{name}") first.')
        return list(turns[-1].body["messages"]) if turns else []

    def picture(self, *names: str) -> Picture | Verdict:
        """What passed between the model, the agent and the disk in these exercises."""
        plays = {name: turns for name in names or self.EXERCISES if (turns := self.turns(name))}
        return who_did_what(plays) if plays else not_tried("The picture is drawn from your own turns, so play first.")

    def _set_up(self, name: str) -> None:
        gate = {place: next(self._gates) for place in ("board", "notice", "north", "south")}
        self._gate = self._drawn[name] = gate
        self.task = _TASKS[name].format(**gate)
        files = {
            "board.txt": gate["board"],
            "notice.txt": f"The boat now leaves from gate {gate['notice']}.",
            "north.txt": f"The north boat leaves from {gate['north']}.",
            "south.txt": f"The south boat leaves from {gate['south']}.",
        }
        harbour.refill(self.workspace, files)
