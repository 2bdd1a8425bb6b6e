"""The agent: a loop that asks the model what to do, does it, and asks again."""

import uuid
from collections.abc import Callable, Iterable
from typing import Any, Literal

import openai

from bethemodel.agent import compaction, prompts
from bethemodel.agent.estimate import Context, estimate
from bethemodel.agent.messages import Call, Message, Prompt, Reply, Result, unanswered
from bethemodel.agent.model import Model, too_long
from bethemodel.agent.toolbox import choose_tools
from bethemodel.agent.tools import Tool, run_call
from bethemodel.agent.user import User
from bethemodel.agent.workspace import Workspace

INTERRUPTED = "Error: The run was interrupted. This call may have been done in part, or not at all."


class Agent:
    """One conversation with a model. Agents share nothing but what you give them, so each can have its own thread."""

    def __init__(
        self,
        client: openai.OpenAI,
        workspace: Workspace | None = None,
        *,
        tools: Iterable[str | Tool | Callable[..., Any]] | None = None,
        instructions: str | Callable[[], str] = prompts.INSTRUCTIONS,
        user: User | None = None,
        model: str = "human",
        wire: str = "chat",
        protocol: str = "native",
        max_steps: int = 20,
        window: int | None = None,
        threshold: float = 0.8,
        when_full: Literal["compact", "truncate"] = "compact",
        keep: int = 0,
    ) -> None:
        if max_steps < 1 or keep < 0 or not 0 < threshold <= 1 or (window is not None and window < 1):
            raise ValueError("max_steps and window start at 1, keep at 0, and threshold is above 0 and at most 1.")
        if when_full not in ("compact", "truncate"):
            raise ValueError(f"when_full is 'compact' or 'truncate', not {when_full!r}.")
        self.workspace = workspace or Workspace()
        self.user = user or User()
        self.model = Model(client, model, wire, protocol, session_id=str(uuid.uuid4()))
        self.tools = choose_tools(tools, self.workspace, self.user)
        self.instructions = instructions
        self.project_instructions = prompts.project_instructions(self.workspace, self.user)
        self.history: list[Message] = []
        self.max_steps = max_steps
        self.window, self.threshold, self.when_full, self.keep = window, threshold, when_full, keep
        self._wait_for = 0  # the size below which making room is not worth another try

    def run(self, task: str = "") -> str | None:
        """Work on a task, or with none, carry on. Returns the model's answer, or None at the step limit."""
        if task.strip():
            self.user.show("user", task)
            prompt = Prompt(prompts.with_references(task, self.workspace, self.user))
            if self.history[-1:] != [prompt]:  # after an error, the same task is a retry
                self.history.append(prompt)
        elif not self.history:
            raise ValueError("There is nothing to carry on with. Give a task, such as run('Fix the failing test').")
        try:
            return self.loop()
        finally:
            self.history += [Result(call, INTERRUPTED, failed=True) for call in unanswered(self.history)]

    def loop(self) -> str | None:
        for _ in range(self.max_steps):
            self.make_room()
            reply = self.ask_model()  # sends the whole history
            self.history.append(reply)
            if not reply.calls:
                return reply.text
            answer = None
            for call in reply.calls:
                result = self.use_tool(call)  # we run it
                self.history.append(result)
                answer = result.text if result.final else answer
            if answer is not None:  # the model called finish
                return answer
        self.user.show("note", "Stopped at the step limit.")
        return None

    def ask_model(self) -> Reply:
        """Send everything. If the provider finds it too long, shorten the history and send it again."""
        tries_left = 3
        while True:
            try:
                reply = self.model.ask(self.system_prompt(), self.history, self.tools.values())
            except openai.APIError as error:
                if not too_long(error) or not tries_left:
                    raise
                tries_left -= 1
                self.user.show("note", "The provider says that the request is too long.")
                if not self._shorten(self.context().total // 2):
                    raise
            else:
                self.user.show_reply(reply)
                return reply

    def use_tool(self, call: Call) -> Result:
        """Every call passes through here, so this is the place for rules about what may run."""
        self.user.show_call(call)
        result = run_call(call, self.tools)
        self.user.show_result(result)
        return result

    def system_prompt(self) -> str:
        ours = self.instructions() if callable(self.instructions) else self.instructions
        return "\n\n".join(filter(None, [ours, self.project_instructions]))

    def context(self) -> Context:
        """An estimate of the next request, in tokens."""
        return self._estimate(self.history)

    def make_room(self) -> None:
        """Shorten the history if the next request would pass the threshold."""
        if self.window is None:
            return
        limit = int(self.window * self.threshold)
        if self.context().total > max(limit, self._wait_for):
            self._shorten(limit)
            # If that did not help, asking for a summary before every step would only double the bill.
            left = self.context().total
            self._wait_for = left + self.window // 10 if left > limit and self.when_full == "compact" else 0

    def compact(self, focus: str = "") -> bool:
        """Replace the history with the model's summary of it. With no usable summary, change nothing and say so."""
        try:
            shorter = compaction.compact(self.model, self.system_prompt(), self.history, focus, self.keep)
        except compaction.NoSummary as reason:
            self.user.show("note", f"Not compacted: {reason}")
            return False
        self._replace_history("Compacted", shorter)
        return True

    def truncate(self, tokens: int) -> bool:
        """Drop the oldest messages, the task among them, until a request fits in `tokens`. False if none went."""
        shorter = compaction.truncate(self.history, lambda rest: self._estimate(rest).total <= tokens)
        if len(shorter) == len(self.history):
            return False
        self._replace_history("Truncated", shorter)
        return True

    def _shorten(self, tokens: int) -> bool:
        return self.compact() if self.when_full == "compact" else self.truncate(tokens)

    def _replace_history(self, how: str, shorter: list[Message]) -> None:
        before = self.context().total
        self.history[:], self._wait_for = shorter, 0
        self.user.show("note", f"{how}: about {before:,} tokens became {self.context().total:,}.")

    def _estimate(self, history: list[Message]) -> Context:
        request = self.model.prepare(self.system_prompt(), history, self.tools.values())
        return estimate(*request, self.model.wire, self.window)
