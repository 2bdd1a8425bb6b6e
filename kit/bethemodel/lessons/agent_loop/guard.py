"""Calling a learner's function, which may raise or may never return."""

import dis
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

MAX_TICKS = 100_000  # lines and bytecodes of the learner's own; a working loop runs a few thousand at most
_GRACE = 500


class _Stopped(BaseException):
    """Not an Exception, so that the learner's `except Exception` lets it through."""


class Guard:
    """Counts the learner's code as it runs, which unlike a clock gives the same verdict on a slow machine."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.value: Any = None
        self.error: BaseException | None = None
        self.ticks = 0
        self._function = function
        self._limit = MAX_TICKS
        self._top: FrameType | None = None
        self._files = {function.__code__.co_filename}
        for helper in function.__globals__.values():  # in a notebook, each cell is a file of its own
            if getattr(helper, "__class__", None) is type(function) and helper.__globals__ is function.__globals__:
                self._files.add(helper.__code__.co_filename)

    @property
    def spun(self) -> bool:
        return self.ticks > MAX_TICKS

    def call(self, *arguments: Any) -> None:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            self.value = self._function(*arguments)
        except _Stopped:
            pass
        except (Exception, SystemExit) as error:
            self.error = error
        finally:
            sys.settrace(before)

    def stop(self) -> None:
        """End the function at its next line. Any thread may ask."""
        self._limit = min(self._limit, self.ticks)

    def fault(self) -> str:
        """The exception, and the learner's line that it came from."""
        assert self.error is not None
        frames = [frame for frame in traceback.extract_tb(self.error.__traceback__) if frame.filename in self._files]
        place = f" at `{frames[-1].line}`" if frames and frames[-1].line else ""
        return f"Your loop raised {type(self.error).__name__}{place}: {str(self.error)[:300].rstrip('.')}."

    def _enter(self, frame: FrameType, event: str, value: object) -> Any:
        if frame.f_code.co_filename not in self._files:
            return None
        self._top = self._top or frame
        frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        return self._step

    def _step(self, frame: FrameType, event: str, value: object) -> Any:
        if event in ("line", "opcode"):
            self.ticks += 1
            over = self.ticks - self._limit
            # Raising turns tracing off, so there is one chance. Wait for a spot where no bare `except:` can catch it.
            if over > _GRACE or (over > 0 and frame is self._top and not _in_try(frame)):
                raise _Stopped
        return self._step


def _in_try(frame: FrameType) -> bool:
    entries = getattr(dis.Bytecode(frame.f_code), "exception_entries", ())
    return any(entry.start <= frame.f_lasti < entry.end for entry in entries)
