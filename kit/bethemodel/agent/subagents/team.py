"""Subagents. A worker is one more Agent: it starts from a brief, and all that comes back from it is its reply."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import openai
import pydantic

from bethemodel.agent.agent import Agent
from bethemodel.agent.messages import Call, Prompt, Reply, Result, sendable
from bethemodel.agent.subagents.cancellable_client import Line, Stopped
from bethemodel.agent.subagents.ledger import Account, Ledger
from bethemodel.agent.subagents.worker_pool import Crew
from bethemodel.agent.tools import MAX_RESULT, Tool, ToolError, clip
from bethemodel.agent.user import User
from bethemodel.core.headers import PARENT_HEADER, ROLE_HEADER

INSTRUCTIONS = "You are a worker. Do what the brief asks. Your last reply is all that its sender will see."
MAX_DEPTH = 3


@dataclass(frozen=True)
class Role:
    """A kind of worker. `tools` names some of the parent's, and None means all of them."""

    instructions: str = INSTRUCTIONS
    tools: Sequence[str] | None = None

    def has(self, tool: str) -> bool:
        return self.tools is None or tool in self.tools


class Team:
    """Gives `parent` a `delegate` tool, and keeps the workers that it starts."""

    def __init__(
        self,
        parent: Agent,
        roles: Mapping[str, Role] | None = None,
        *,
        max_steps: int = 10,
        max_workers: int = 4,
        max_depth: int = 1,
        http_options: Mapping[str, Any] | None = None,
    ) -> None:
        if max_steps < 1 or max_workers < 1 or not 1 <= max_depth <= MAX_DEPTH:
            raise ValueError(f"max_steps and max_workers start at 1, and max_depth is from 1 to {MAX_DEPTH}.")
        self.parent, self.roles = parent, dict(roles or {"worker": Role()})
        for name, role in self.roles.items():
            _check(name, role, parent)
        self.max_steps, self.max_workers, self.max_depth = max_steps, max_workers, max_depth
        self.http_options = dict(http_options or {})
        self._hired: list[Worker] = []
        parent.tools["delegate"] = self._tool(parent)

    @property
    def workers(self) -> list["Worker"]:
        """In the order of their tasks, each followed by its own."""
        return list(_with_their_own(self._hired))

    def ledger(self) -> Ledger:
        workers = tuple(Account(it.name, it.depth, it.status, tuple(it.model.spent)) for it in self.workers)
        return Ledger(Account("parent", 0, "", tuple(self.parent.model.spent)), workers)

    def _tool(self, boss: Agent) -> Tool:
        def delegate(tasks: list[Any]) -> str:
            """Give tasks to workers, which run at the same time. Each sees only its brief. You get only its reply."""
            if not 1 <= len(tasks) <= self.max_workers or not all(task.brief.strip() for task in tasks):
                raise ToolError(f"Give from 1 to {self.max_workers} tasks, each with a brief.")
            workers = self._run(boss, tasks, boss.crew) if isinstance(boss, Worker) else self._run_and_log(tasks)
            share = MAX_RESULT // len(workers) - 200  # a long reply must not crowd out another
            return "\n\n".join(f"[{it.name}: {it.status}]\n{clip(it.reply, max(share, 2))}" for it in workers)

        fields: dict[str, Any] = {
            "role": (Literal[tuple(self.roles)], next(iter(self.roles)) if len(self.roles) == 1 else ...),
            "brief": (Annotated[str, pydantic.Field(description="All that the worker will know of the task.")], ...),
        }
        task = pydantic.create_model("Task", __config__=pydantic.ConfigDict(extra="forbid"), **fields)
        delegate.__annotations__["tasks"] = list[task]  # type: ignore[valid-type]  # its roles are known only now
        return Tool(delegate)

    def _run_and_log(self, tasks: list[Any]) -> list["Worker"]:
        crew, before, user = Crew(), len(self._hired), self.parent.user
        user.show("note", f"Waiting for {len(tasks)} worker{'s' * (len(tasks) > 1)}.")
        try:
            return self._run(self.parent, tasks, crew)
        finally:
            crew.stop()
            for worker in _with_their_own(self._hired[before:]):  # one at a time, so that no race decides the order
                user.show("worker", f"{worker.name}: {worker.status}")
                for label, text in worker.log:
                    user.show(f"|{label}", text)

    def _run(self, boss: Agent, tasks: list[Any], crew: Crew) -> list["Worker"]:
        hired = boss.hired if isinstance(boss, Worker) else self._hired
        workers, threads = [], []
        for task in tasks:
            worker = Worker(self, boss, crew, task.role, task.brief, len(hired) + 1)
            if worker.depth < self.max_depth and self.roles[task.role].has("delegate"):
                worker.tools["delegate"] = self._tool(worker)
            hired.append(worker)
            workers.append(worker)
            threads.append(crew.start(worker.work, worker.line))
        crew.wait_for(threads)
        return workers


class Worker(Agent):
    def __init__(self, team: Team, boss: Agent, crew: Crew, role: str, brief: str, number: int) -> None:
        above = boss if isinstance(boss, Worker) else None
        self.name: str = f"{above.name + ' > ' if above else ''}{role} {number}"
        self.depth: int = above.depth + 1 if above else 1
        self.role, self.brief, self.status, self.reply = role, brief, "working", ""
        self.crew, self._parent = crew, team.parent
        self.hired: list[Worker] = []
        self.log: list[tuple[str, str]] = []
        self.line = Line(team.parent.model.client, crew.stopped, team.http_options)
        super().__init__(
            self.line.client,
            boss.workspace,
            tools=[],
            instructions=team.roles[role].instructions,
            user=_Notes(self.log),
            max_steps=team.max_steps,
            window=boss.window,
            threshold=boss.threshold,
            when_full=boss.when_full,
            keep=boss.keep,
        )
        has, above_id = team.roles[role].has, boss.model.session_id
        self.tools = {name: tool for name, tool in boss.tools.items() if name != "delegate" and has(name)}
        self.project_instructions = boss.project_instructions
        labels = {PARENT_HEADER: above_id, ROLE_HEADER: role}
        own_id = f"{above_id}.{next(boss.model.numbers)}"
        self.model = replace(boss.model, client=self.line.client, session_id=own_id, labels=labels)

    def work(self) -> None:
        """However it ends, the parent has something to read."""
        # Not run(brief): a #file in it would be attached, even for a parent that has no tool to read files.
        self.history.append(Prompt(sendable(self.brief)))
        self.user.show("brief", self.brief)
        try:
            answer = self.run()
            last = self.history[-1]
            if answer is None:
                self.status, self.reply = "step limit", "It ran out of steps with no reply. Part may have been done."
            else:
                self.status = "cut short" if isinstance(last, Reply) and last.cut_short else "done"
                self.reply = answer or "(empty)"
        except (Exception, Stopped) as error:
            if self.crew.stopped.is_set():
                self.status, self.reply = "interrupted", "It was interrupted. Part may have been done."
            else:
                cause = error.message if isinstance(error, openai.APIError) else f"{type(error).__name__}: {error}"
                self.status, self.reply = "failed", f"{cause}\nPart may have been done."
                self.user.show("error", cause)
        finally:
            self.line.close()

    def use_tool(self, call: Call) -> Result:
        """The parent runs it, so whatever limits the parent limits its workers."""
        if call.name == "delegate" or call.name not in self.tools:
            return super().use_tool(call)

        def job() -> Result:
            with self._parent.user.on_behalf_of(self.name, self.user.show):
                return self._parent.use_tool(call)

        return self.crew.hand_over(job)


class _Notes(User):
    """A worker has no seat of its own. Its log is kept for the parent's user."""

    def __init__(self, log: list[tuple[str, str]]) -> None:
        super().__init__()
        self._lines = log

    def show(self, label: str, text: str) -> None:
        self._lines.append((label, text))


def _with_their_own(workers: list[Worker]) -> Iterator[Worker]:
    for worker in workers:
        yield worker
        yield from _with_their_own(worker.hired)


def _check(name: str, role: Role, parent: Agent) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", name):
        raise ValueError(f"A role's name has 1 to 40 letters, digits, _ or -, unlike {name!r}.")
    if not isinstance(role, Role) or isinstance(role.tools, str):
        raise TypeError(f"Describe {name} like this: Role('Its instructions.', tools=['read_file']).")
    if extra := [tool for tool in role.tools or () if tool not in (*parent.tools, "delegate")]:
        raise ValueError(f"{name} cannot have {extra[0]!r}: a worker gets only tools that its parent has, by name.")
