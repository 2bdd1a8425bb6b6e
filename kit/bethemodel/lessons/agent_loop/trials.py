"""Five stand-ins for the learner's loop to survive. Each is a script, and each request is checked before its reply."""

import contextlib
import inspect
import io
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bethemodel.agent import Tool
from bethemodel.api import Desk
from bethemodel.core.reply import ToolCall
from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import Turn
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.agent_loop.guard import Guard

PATIENCE = 8.0  # seconds for which a loop may run no line and send no request
SPUN = "Your loop went round and round without asking the model, so it was stopped. Does each lap send a request?"
_TASK = "Which gate does each boat leave from?"


def _ask(boat: str) -> ToolCall:
    return ToolCall("gate_of", {"boat": boat})


def _scripts(max_steps: int) -> dict[str, list[list[ToolCall]]]:
    """The calls in each reply. When a script runs out, the stand-in answers in words."""
    return {
        "answers at once": [],
        "talks while it calls a tool": [[_ask("Puffin")], [_ask("Tern")]],
        "sends three calls at once": [[_ask("Puffin"), _ask("Tern"), _ask("Skua")]],
        "makes mistakes": [
            [ToolCall("gateOf", {"boat": "Tern"})],
            [ToolCall("gate_of", '{"boat": "Tern')],
            [_ask("Titanic"), _ask("Tern")],
        ],
        "never stops": [[_ask("Skua")] for _ in range(max_steps)],
    }


class _Trial:
    def __init__(
        self, loop: Callable[..., Any], script: Sequence[Sequence[ToolCall]], gates: Iterator[str], max_steps: int
    ) -> None:
        self.guard, self.script, self.max_steps = Guard(loop), script, max_steps
        self.gates = {boat: next(gates) for boat in ("Puffin", "Tern", "Skua")}
        self.answer = f"That is all. Tickets are sold at gate {next(gates)}."
        self.requests = self.runs = 0
        self.fault = ""

    def gate_of(self, boat: str) -> str:
        """Say which gate a boat leaves from."""
        if boat not in self.gates:
            raise ValueError(f"No boat is called {boat}.")
        self.runs += 1
        return self.gates[boat]

    def run(self, desk: Desk) -> str:
        """What went wrong, or nothing. The loop gets its own thread, so that even a sleeping one cannot hold us."""
        arguments = (_TASK, harbour.offer([Tool(self.gate_of)]), {"gate_of": self.gate_of}, self.max_steps)
        thread = threading.Thread(target=self.guard.call, args=arguments, name="bethemodel-trial", daemon=True)
        with standing_in(desk, self._reply), contextlib.redirect_stdout(io.StringIO()):
            thread.start()
            try:
                seen = None
                while thread.is_alive() and seen != (seen := (self.guard.ticks, self.requests)):
                    thread.join(PATIENCE)
            finally:
                self.guard.stop()
        if thread.is_alive() and not self.fault:
            return "Your loop stood still, so the check gave up on it. Take out any `sleep` or `input`."
        return self.fault or self._ending()

    def _reply(self, turn: Turn) -> None:
        self.fault = self.fault or self._wrong_with(turn)
        step, self.requests = self.requests, self.requests + 1
        if self.fault:
            self.guard.stop()
            turn.fail(400, self.fault)
        elif step < len(self.script):
            turn.reply("Let me look." if step % 2 else "", calls=self.script[step])
        else:
            turn.reply(self.answer)

    def _wrong_with(self, turn: Turn) -> str:
        items = turn.request.items
        if self.requests >= self.max_steps:
            return (
                f"`max_steps` was {self.max_steps}, and your loop was still asking after that many requests, so the "
                "check stopped it. Count its laps, and end it at the limit."
            )
        if self.requests > len(self.script):
            return "Your loop asked again after a reply with no calls. That reply is the answer, so return its text."
        if not any(_TASK in item.text for item in items):
            return "A request did not hold the task. Keep one list of messages, and send all of it every time."
        if not turn.request.tool("gate_of"):
            return "A request offered no tools. Send `tools` every time."
        for call in (call for calls in self.script[: self.requests] for call in calls):
            found = {item.kind: item.text for item in items if item.call_id == call.id}
            if "call" not in found:
                return "A request lacked an earlier reply of the model's. Append each reply, and then its results."
            if not found.get("result", "").strip():
                return "A call got no result. Each one needs a `tool` message with some text, even if it failed."
            if (gate := self._result_of(call)) and gate not in found["result"]:
                return f"`gate_of` gives {gate} for that call, but the model was sent {found['result'][:200]!r}."
        return ""

    def _result_of(self, call: ToolCall) -> str | None:
        return (
            self.gates.get(call.arguments["boat"])
            if call.name == "gate_of" and isinstance(call.arguments, dict)
            else None
        )

    def _ending(self) -> str:
        import openai

        guard = self.guard
        if guard.spun:
            return SPUN
        if isinstance(guard.error, openai.BadRequestError):
            return (
                f"{guard.fault()}\nThe API refused your messages. Append the model's reply first, and then one `tool` "
                "message for each of its calls, with that call's id and a string as its content."
            )
        if self.requests == self.max_steps == len(self.script):
            return ""  # at the limit, returning and raising are both fair
        if guard.error:
            erred = any(not self._result_of(call) for calls in self.script[: self.requests] for call in calls)
            return guard.fault() + ("\nCatch a failed call, and send the error back as its result." if erred else "")
        if self.requests <= len(self.script):
            return (
                f"Your loop ended after {self.requests} of its {self.max_steps} steps, while the model was waiting for "
                "a result. Go round again whenever a reply has calls, even if it has text too."
            )
        if guard.value != self.answer:
            return f"The model answered {self.answer!r}, but your loop returned {guard.value!r:.100}. Return the text."
        if self.runs > sum(bool(self._result_of(call)) for calls in self.script for call in calls):
            return "Your loop ran a call more than once. Imagine that it had sold a ticket."
        return ""


def unfit(loop: object) -> Verdict | None:
    """Why this cannot be called as a loop, if it cannot."""
    if loop is None:
        return not_tried("Run the cell that defines `agent_loop`, and pass the function itself.")
    if not inspect.isfunction(loop) or inspect.iscoroutinefunction(loop) or inspect.isgeneratorfunction(loop):
        return not_yet("Pass a plain function, made with `def`, with no `async`, no `yield` and no brackets after it.")
    try:
        inspect.signature(loop).bind(*range(4))
    except TypeError:
        return not_yet("Your function must take `task, tools, functions, max_steps`.")
    return None


def examine(loop: Callable[..., Any], desk: Desk, gates: Iterator[str], max_steps: int) -> Verdict:
    survived: list[str] = []
    for habit, script in _scripts(max_steps).items():
        trial = _Trial(loop, script, gates, max_steps)
        try:
            fault = trial.run(desk)
        except KeyboardInterrupt:
            return not_yet("The check was interrupted. Run it again when you are ready.")
        if not (survived or trial.requests or trial.guard.error or trial.guard.spun or "stood still" in fault):
            return not_tried("Your function sent no request. Write the loop, and run this cell again.")
        if fault:
            return not_yet("\n".join(["", *survived, f"✗ A model that {habit}", fault]))
        survived.append(f"✓ A model that {habit}")
    return passed("\n".join(["Your loop survived all of these:", *survived]))
