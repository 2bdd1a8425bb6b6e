"""Which requests strangers may answer.

Their calls must reach only a workspace's files, and nothing may run what they wrote.
"""

from bethemodel.core.request import Request
from bethemodel.core.text_protocol import STEP_EXAMPLE
from bethemodel.i18n import _, join_list

FILE_TOOLS = ("list_files", "read_file", "search", "write_file", "edit_file")
# A worker's requests are checked in their own right, so delegating opens nothing.
_SAFE_TOOLS = {*FILE_TOOLS, "finish", "delegate"}
_MAX_NAMES_SHOWN = 3


def reason_to_hold_back(request: Request) -> str | None:
    """Return a sentence that says why a request stays at the instructor's desk, or None if the room may have it."""
    if request.agent or request.wire == "mcp":
        return _("It comes from a real agent.")
    unsafe_tools = [tool.name for tool in request.tools if tool.name not in _SAFE_TOOLS]
    if unsafe_tools:
        names = join_list(unsafe_tools[:_MAX_NAMES_SHOWN])
        return _("It offers {names}, and a room may use only file tools.").format(names=names)
    if _uses_text_protocol(request):
        return _("It takes tool calls as text, which cannot be limited to file tools.")
    return None


def _uses_text_protocol(request: Request) -> bool:
    """The kit's agent says so in a header. A learner's copy of its loop has no header, but shows the same JSON."""
    instructions = [item.text for item in request.items if item.part == "instructions"]
    return request.text_protocol or any(STEP_EXAMPLE in text for text in instructions)
