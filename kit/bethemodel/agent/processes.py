"""Running a program for a tool."""

from pathlib import Path

from bethemodel._system.processes import ProcessStopped, run_command
from bethemodel.agent.tools import ToolError, clip

MAX_OUTPUT = 10_000  # characters that the model gets


def run(command: str | list[str], folder: Path, timeout: float) -> tuple[int, str]:
    """Return a command's exit status, and as much of its output as a model gets. Raises ToolError at a cap."""
    try:
        status, output = run_command(command, folder, timeout)
    except ProcessStopped as stopped:
        raise ToolError(f"{stopped.reason}\n{clip(stopped.output, MAX_OUTPUT)}".rstrip()) from None
    return status, clip(output, MAX_OUTPUT)
