"""What the agent adds to the user's words. The model sees no file that is not pasted into the request."""

import re

from bethemodel.agent.messages import sendable
from bethemodel.agent.tools import ToolError, clip
from bethemodel.agent.user import User
from bethemodel.agent.workspace import Workspace

INSTRUCTIONS = "You are a coding agent. Use the tools to do the user's task, and check your work before you stop."

_REFERENCE = re.compile(
    r"""(?<![\w#&/]) \# (?P<marked>file:)?
        (?: "(?P<quoted>[^"\n]+)" | (?P<path>[\w./\\-]*\w) )
        (?: :(?P<start>\d{1,9}) (?:-(?P<end>\d{1,9}))? )?""",
    re.VERBOSE,
)


def project_instructions(workspace: Workspace, user: User) -> str:
    if not (workspace.root / "AGENTS.md").exists():
        return ""
    try:
        text = workspace.read("AGENTS.md").strip()
    except (ToolError, OSError) as error:
        user.show("note", f"AGENTS.md is not being used: {error}")
        return ""
    return text and f"Project instructions, from AGENTS.md:\n{text}"


def with_references(task: str, workspace: Workspace, user: User) -> str:
    """The task, then the text of each file that it names as #a.py, #a.py:10-20 or #file:"my notes.txt"."""
    blocks = []
    for reference in _REFERENCE.finditer(task):
        path, start, end = reference["quoted"] or reference["path"], reference["start"], reference["end"]
        lines = (int(start), int(end or start)) if start else (None, None)
        try:
            text = clip(workspace.read_file(path, *lines))
        except (ToolError, OSError, ValueError) as error:
            if reference["marked"] or re.search(r"\.[A-Za-z]", path):  # #12 and #todo were never meant as files
                user.show("note", f"Not attached: {error}")
            continue
        span = f' lines="{start}-{end or start}"' if start else ""
        if (block := f'<file path="{path}"{span}>\n{text}\n</file>') not in blocks:
            blocks.append(block)
            user.show("note", f"Attached {reference[0]}")
    return sendable("\n\n".join([task, *blocks]))
