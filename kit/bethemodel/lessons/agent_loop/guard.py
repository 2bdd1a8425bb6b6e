"""Running a learner's function, which may raise, never return, or catch every exception that is sent to stop it."""

import sys
import threading
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from bethemodel.i18n import _

MAX_INSTRUCTIONS = 100_000  # of the learner's own code; a working loop runs a few thousand at most
_MAX_ERROR_CHARACTERS = 300


class GuardedCall:
    """Calls a function in a thread of its own, and suspends that thread if the function runs too much code.

    Counting instructions, unlike a clock, gives the same verdict on a slow machine. Python cannot kill a thread, and a
    bare `except:` would catch anything that we raised in it. So the thread is made to wait for ever, which uses no
    processor time and does not keep Python from exiting.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.returned: Any = None
        self.error: BaseException | None = None
        self.instructions_run = 0
        self.ended = threading.Event()  # set when the function has returned, raised or been suspended
        self._function = function
        self._stop_requested = False

    @property
    def ran_too_long(self) -> bool:
        """Whether the function reached the cap on instructions."""
        return self.instructions_run > MAX_INSTRUCTIONS

    def start(self, *arguments: Any) -> None:
        """Call the function with these arguments, without waiting for it."""
        threading.Thread(target=self._run, args=arguments, name="bethemodel-trial", daemon=True).start()

    def stop(self) -> None:
        """Suspend the function at its next instruction. Any thread may ask."""
        self._stop_requested = True

    def _run(self, *arguments: Any) -> None:
        sys.settrace(self._trace)
        try:
            self.returned = self._function(*arguments)
        except BaseException as error:
            self.error = error
        self.ended.set()

    def _trace(self, frame: FrameType, event: str, value: object) -> Any:
        """Count one instruction. Python calls this as the function runs: see `sys.settrace`."""
        if not _is_learners_frame(frame, self._function):
            return None
        frame.f_trace_opcodes = True  # lines are not enough, since `while True: pass` never reaches a new one
        self.instructions_run += 1
        if self._stop_requested or self.ran_too_long:
            self.ended.set()
            threading.Event().wait()  # nobody can set this event
        return self._trace


def describe_error(loop: Callable[..., Any], error: BaseException) -> str:
    """Say what the learner's loop raised, and at which of the learner's lines."""
    frames = traceback.walk_tb(error.__traceback__)
    own_frames = [(frame, line_number) for frame, line_number in frames if _is_learners_frame(frame, loop)]
    stack = traceback.StackSummary.extract(iter(own_frames))
    line = stack[-1].line if stack else None
    kind = type(error).__name__
    reason = str(error)[:_MAX_ERROR_CHARACTERS].rstrip(".")
    if line:
        return _("Your loop raised {kind} at `{line}`: {reason}.").format(kind=kind, line=line, reason=reason)
    return _("Your loop raised {kind}: {reason}.").format(kind=kind, reason=reason)


def _is_learners_frame(frame: FrameType, function: Callable[..., Any]) -> bool:
    """Say whether a frame runs code from the function's own notebook, and not from a library."""
    return frame.f_globals is function.__globals__
