"""What a stranger may answer. Their calls must reach only a workspace's files, and nothing may run what they wrote."""

from bethemodel.core.request import Request

FILE_TOOLS = ("list_files", "read_file", "search", "write_file", "edit_file")
# A worker's requests are judged in their own right, so delegating opens nothing.
_ALLOWED = {*FILE_TOOLS, "finish", "delegate"}


def objection(request: Request) -> str:
    """Why this request stays at the instructor's desk, or "" if it may be dealt."""
    if request.agent or request.wire == "mcp":
        return "it comes from a real agent"
    if others := [tool.name for tool in request.tools if tool.name not in _ALLOWED]:
        return f"it offers {', '.join(others[:3])}, and a room may use only file tools"
    if request.text_protocol:
        return "it takes tool calls as text, which cannot be limited to file tools"
    return ""
