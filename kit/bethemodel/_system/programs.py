"""Finding a command's program as a shell would."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence

Argument = str | os.PathLike[str]


def resolve_executable(command: Sequence[Argument], variables: Mapping[str, str] | None = None) -> list[Argument]:
    """Return `command` with its program looked up on PATH, on Windows. `variables` is its environment, if not ours.

    Windows looks beside the running interpreter before it looks on PATH, so `python` would be the one behind a
    virtual environment, without its packages. Nor does it read the command's own PATH, or find a .cmd such as `npm`.
    """
    program, *arguments = command
    if sys.platform == "win32":
        program = shutil.which(os.fspath(program), path=os.pathsep.join(os.get_exec_path(variables))) or program
    return [program, *arguments]
