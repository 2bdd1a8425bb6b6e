"""Ending a command and all that it started, even when the process that ran it has been killed.

A killed process cannot clean up, so this file is also run as a small process of its own, the guard. The caller holds
the guard's standard input, which the system closes however the caller ends. It imports nothing of the kit's, and
psutil only when it has work to do, so that it starts quickly.
"""

import contextlib
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil


def descendants(process: "psutil.Process") -> set["psutil.Process"]:
    """Return a process's children, and theirs. There are none if it has ended."""
    import psutil

    try:
        return set(process.children(recursive=True))
    except psutil.Error:
        return set()


def kill_command(pid: int, known: Iterable["psutil.Process"]) -> None:
    """Kill the `known` processes, the session that `pid` began, and the descendants of both."""
    import psutil

    killed: set[psutil.Process] = set()
    alive = {*known, *_session_members(pid)}
    while alive:
        for process in alive.union(*map(descendants, alive)):
            with contextlib.suppress(psutil.Error):
                process.kill()
            killed.add(process)
        alive = _session_members(pid) - killed  # one of them may have started another in the meantime


def _session_members(session_id: int) -> set["psutil.Process"]:
    """Return a session's processes, which include orphans in other process groups. Windows has no such sessions."""
    import psutil

    members: set[psutil.Process] = set()
    if sys.platform != "win32":
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error):
                if pid != 0 and os.getsid(pid) == session_id:  # to getsid, 0 means this process
                    members.add(psutil.Process(pid))
    return members


def main() -> None:
    """Read a command's PID, wait for the end of the input, and kill the command."""
    pid_text = sys.stdin.read()
    if not pid_text:  # the command was never started
        return
    import psutil

    pid = int(pid_text)
    try:
        known = [psutil.Process(pid)]
    except psutil.Error:
        known = []
    kill_command(pid, known)


if __name__ == "__main__":
    main()
