"""A real agent, small enough to read. Start at `Agent.loop`, in agent.py.

Then read messages.py (the history), tools.py (what the model can ask for), and model.py and wires.py (one request).
"""

from bethemodel.agent.agent import Agent
from bethemodel.agent.approvals.rules import Rule, Rules
from bethemodel.agent.messages import Call, Prompt, Reply, Result
from bethemodel.agent.subagents.team import Team
from bethemodel.agent.subagents.worker import Role
from bethemodel.agent.toolbox import standard_tools
from bethemodel.agent.tools import Tool, ToolError
from bethemodel.agent.user import ScriptedUser, User
from bethemodel.agent.workspace import Workspace

__all__ = [
    "Agent",
    "Call",
    "Prompt",
    "Reply",
    "Result",
    "Role",
    "Rule",
    "Rules",
    "ScriptedUser",
    "Team",
    "Tool",
    "ToolError",
    "User",
    "Workspace",
    "standard_tools",
]
