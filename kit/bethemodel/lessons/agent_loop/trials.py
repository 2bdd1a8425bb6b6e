"""Trying the learner's loop with each scripted model. Every request is checked before it gets its reply."""

import contextlib
import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bethemodel.agent import Tool
from bethemodel.core.reply import ToolCall
from bethemodel.core.stand_in import standing_in
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, translated_docstring
from bethemodel.lessons._base import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.agent_loop.guard import GuardedCall, describe_error
from bethemodel.lessons.agent_loop.scripted_models import BOATS, ScriptedModel, scripted_models
from bethemodel.lessons.agent_loop.world import LoopCheck

STALL_TIMEOUT_S = 8.0  # how long a loop may run no code and send no request


def run_trials(loop: Callable[..., Any], world: LoopCheck) -> Verdict:
    """Try the loop with one model after another, and stop at its first mistake."""
    world.draw_max_steps()
    survived: list[str] = []
    for model in scripted_models(world.max_steps):
        trial = _Trial(loop, model, world)
        try:
            mistake = trial.run()
        except KeyboardInterrupt:
            return not_yet("interrupted", _("The check was interrupted. Run it again when you are ready."))
        if mistake is None:
            survived.append(f"✓ {model.title}")
            continue
        if not survived and trial.requests == 0 and mistake.code == "ended_early":
            return not_tried("no_request", _("Your function sent no request. Write the loop, and run this cell again."))
        lines = ["", *survived, f"✗ {model.title}", mistake.message]
        return replace(mistake, message="\n".join(lines), figures={"survived": len(survived)})
    lines = [_("Your loop survived all of these:"), *survived]
    return passed("survived_all", "\n".join(lines), survived=len(survived))


class _Trial:
    """One run of the learner's loop, with one scripted model at the desk."""

    def __init__(self, loop: Callable[..., Any], model: ScriptedModel, world: LoopCheck) -> None:
        self.requests = 0
        self._loop = loop
        self._model = model
        self._desk = world.desk
        self._max_steps = world.max_steps
        self._call = GuardedCall(loop)
        self._task = _("Which gate does each boat leave from?")
        self._gates = {boat: next(world.gates) for boat in BOATS}
        self._answer = _("That is all. Tickets are sold at gate {gate}.").format(gate=next(world.gates))
        self._tool_runs = 0
        self._bad_request: Verdict | None = None

    @translated_docstring
    def gate_of(self, boat: str) -> str:
        """Say which gate a boat leaves from."""
        if boat not in self._gates:
            raise ValueError(_("No boat is called {boat}.").format(boat=boat))
        self._tool_runs += 1
        return self._gates[boat]

    def run(self) -> Verdict | None:
        """Run the loop until it ends or has to be stopped. Return its mistake, or None if it made none."""
        tools = harbour.tool_definitions([Tool(self.gate_of)])
        with standing_in(self._desk, self._reply), contextlib.redirect_stdout(io.StringIO()):
            try:
                self._call.start(self._task, tools, {"gate_of": self.gate_of}, self._max_steps)
                ended = self._wait_for_end()
            finally:
                self._call.stop()
        if self._bad_request:
            return self._bad_request
        if not ended:
            message = _("Your loop stood still, so the check gave up on it. Take out any `sleep` or `input`.")
            return not_yet("stalled", message)
        return self._check_ending()

    def _wait_for_end(self) -> bool:
        """Wait for the learner's loop. Return True if it ends, and False if it stalls."""
        while True:
            before = (self._call.instructions_run, self.requests)
            if self._call.ended.wait(STALL_TIMEOUT_S):
                return True
            if (self._call.instructions_run, self.requests) == before:
                return False  # it ran no code and sent no request

    def _reply(self, turn: Turn) -> None:
        """Answer a request as the scripted model, or refuse it if the loop has made a mistake."""
        if self._bad_request:
            self._call.stop()  # the loop caught our refusal and asked again, so it may never end by itself
        else:
            self._bad_request = self._check_request(turn)
        step = self.requests
        self.requests += 1
        if self._bad_request:
            turn.fail(400, self._bad_request.message)
        elif step < len(self._model.replies):
            # Every second reply has words beside its calls, which a loop must not take for the answer.
            words = _("Let me look.") if step % 2 else ""
            turn.reply(words, calls=self._model.replies[step])
        else:
            turn.reply(self._answer)

    def _check_request(self, turn: Turn) -> Verdict | None:
        """Return what is wrong with a request, given the replies that the model has sent so far."""
        if self.requests >= self._max_steps:
            message = _(
                "`max_steps` was {limit}, and your loop was still asking after that many requests, so the check "
                "stopped it. Count its laps, and end it at the limit."
            )
            return not_yet("limit_ignored", message.format(limit=self._max_steps))
        if self.requests > len(self._model.replies):
            message = _(
                "Your loop asked again after a reply with no calls. That reply is the answer, so return its text."
            )
            return not_yet("asked_after_answer", message)
        if not any(self._task in item.text for item in turn.request.items):
            message = _("A request did not hold the task. Keep one list of messages, and send all of it every time.")
            return not_yet("task_missing", message)
        if not turn.request.tool("gate_of"):
            return not_yet("tools_missing", _("A request offered no tools. Send `tools` every time."))
        for call in self._model.calls_in_first(self.requests):
            if mistake := self._check_earlier_call(turn, call):
                return mistake
        return None

    def _check_earlier_call(self, turn: Turn, call: ToolCall) -> Verdict | None:
        """Return what is wrong with how a request shows one of the model's earlier calls, and its result."""
        text_by_kind = {item.kind: item.text for item in turn.request.items if item.call_id == call.id}
        if "call" not in text_by_kind:
            message = _("A request lacked an earlier reply of the model's. Append each reply, and then its results.")
            return not_yet("reply_missing", message)
        result = text_by_kind.get("result", "")
        if not result.strip():
            message = _("A call got no result. Each one needs a `tool` message with some text, even if it failed.")
            return not_yet("result_missing", message)
        gate = self._expected_gate(call)
        if gate and gate not in result:
            message = _("`gate_of` gives {gate} for that call, but the model was sent {result!r}.")
            return not_yet("wrong_result", message.format(gate=gate, result=result[:200]))
        return None

    def _check_ending(self) -> Verdict | None:
        """Return what is wrong with the way that the loop ended."""
        import openai  # slow to import

        if self._call.ran_too_long:
            message = _(
                "Your loop went round and round without asking the model, so it was stopped. "
                "Does each lap send a request?"
            )
            return not_yet("endless_loop", message)
        error = self._call.error
        if isinstance(error, openai.BadRequestError):
            advice = _(
                "The API refused your messages. Append the model's reply first, and then one `tool` message for each "
                "of its calls, with that call's id and a string as its content."
            )
            return not_yet("messages_refused", f"{describe_error(self._loop, error)}\n{advice}")
        model_never_stops = len(self._model.replies) == self._max_steps
        if model_never_stops and self.requests == self._max_steps:
            return None  # at the limit, returning and raising are both fair
        calls_sent = self._model.calls_in_first(self.requests)
        valid_calls = [call for call in calls_sent if self._expected_gate(call)]
        if error is not None and len(valid_calls) < len(calls_sent):
            return not_yet("tool_error_escaped", self._explain_failed_call(error, calls_sent[-1]))
        if error is not None:
            return not_yet("loop_raised", describe_error(self._loop, error))
        if self.requests <= len(self._model.replies):
            message = _(
                "Your loop ended after {steps} of its {limit} steps, while the model was waiting for a result. "
                "Go round again whenever a reply has calls, even if it has text too."
            )
            return not_yet("ended_early", message.format(steps=self.requests, limit=self._max_steps))
        if self._call.returned != self._answer:
            message = _("The model answered {answer!r}, but your loop returned {value!r:.100}. Return the text.")
            return not_yet("answer_not_returned", message.format(answer=self._answer, value=self._call.returned))
        if self._tool_runs > len(valid_calls):
            return not_yet(
                "call_repeated", _("Your loop ran a call more than once. Imagine that it had sold a ticket.")
            )
        return None

    def _explain_failed_call(self, error: BaseException, latest_call: ToolCall) -> str:
        """Say what the loop raised after one of the model's mistakes, and what it should do instead."""
        lines = [describe_error(self._loop, error)]
        if latest_call.name != "gate_of":
            message = _("The model made up the name `{name}`, so it is not in `functions`. Real models do that too.")
            lines.append(message.format(name=latest_call.name))
        lines.append(_("Catch a failed call with `try` and `except`, and send the error back as its result."))
        return "\n".join(lines)

    def _expected_gate(self, call: ToolCall) -> str | None:
        """Return the gate that a call should give, or None if the call is one of the model's mistakes."""
        if call.name != "gate_of" or not isinstance(call.arguments, dict):
            return None
        return self._gates.get(call.arguments["boat"])
