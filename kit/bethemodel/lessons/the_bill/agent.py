"""The ferry office's agent. It reads logs and reports one number, and a slip is sent back to the model to mend."""

import re
import unicodedata
from collections.abc import Callable
from typing import Annotated

import openai
import pydantic

from bethemodel.agent import Agent, Reply, Tool, ToolError
from bethemodel.i18n import _, join_list
from bethemodel.lessons.the_bill.world import REPORT_TOOL, Morning

_MAX_STEPS = 8  # the longest route has four, which leaves room for slips
_MAX_REMINDERS = 2


def run_office_agent(client: openai.OpenAI, morning: Morning, task: str, instructions: str | Callable[[], str]) -> None:
    """Run the agent until the right count is reported, or it has had enough tries."""
    agent = Agent(
        client, morning.office.workspace, tools=["read_file"], instructions=instructions, max_steps=_MAX_STEPS
    )

    def report(passengers: Annotated[int, pydantic.BeforeValidator(_read_typed_number)]) -> str:
        _check_report(agent, morning, passengers)
        morning.is_reported = True
        return str(passengers)

    description = _("Give the office your answer: the largest passenger count. This ends the job.")
    agent.tools[REPORT_TOOL] = Tool(report, name=REPORT_TOOL, description=description, final=True)
    answer = agent.run(task)
    for _reminder in range(_MAX_REMINDERS):
        if morning.is_reported or answer is None:
            return
        reminder = _("The office reads only reports. Once you have read the logs, call the tool `{tool}`.")
        answer = agent.run(reminder.format(tool=REPORT_TOOL))


def _check_report(agent: Agent, morning: Morning, passengers: int) -> None:
    """Raise ToolError unless the model had seen every log, and its latest reply reports only the largest count."""
    index, reply = [(i, message) for i, message in enumerate(agent.history) if isinstance(message, Reply)][-1]
    if sum(call.name == REPORT_TOOL for call in reply.calls) > 1:
        raise ToolError(_("Send one report, with only the largest count."))
    given = [message.text for message in agent.history[:index] if not isinstance(message, Reply)]
    if unread := morning.unread_logs("\n".join([agent.system_prompt(), *given])):
        raise ToolError(_("You reported before you had seen {files}.").format(files=join_list(unread)))
    if passengers != morning.largest:
        raise ToolError(_("That is not the largest count in the logs. Look at all three results again."))


def _read_typed_number(value: object) -> object:
    """Take a number that was typed as text, in any width, with any quotes or unit. Anything else is left to fail."""
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"\W*([0-9]{1,9})\D*", unicodedata.normalize("NFKC", value))
    return int(match[1]) if match else value
