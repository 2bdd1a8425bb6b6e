"""Which process is meant. A PID alone does not say, because the system hands it out again."""

import contextlib
import platform
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

State = Literal["alive", "exited", "unknown"]


@dataclass(frozen=True)
class Identity:
    pid: int
    born: float
    boot: str
    machine: str

    def __post_init__(self) -> None:
        if type(self.pid) is not int or not 0 < self.pid < 2**31 or not isinstance(self.born, int | float):
            raise ValueError("this is not a process's identity")


def identify(pid: int) -> Identity:
    try:
        born = _born(psutil.Process(pid))
    except psutil.NoSuchProcess:  # over already, so no live process should ever match
        born = -1.0
    return Identity(pid, born, _boot(), _machine())


def look(who: Identity) -> tuple[State, str]:
    """The state of that very process, and the reason."""
    if who.machine != _machine():
        return "unknown", f"PID {who.pid} belongs to another machine or container, {who.machine}"
    if who.boot != _boot():
        return "exited", "the machine has restarted since"
    try:
        process = psutil.Process(who.pid)
        status = process.status()
        if status in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD):
            return "exited", f"PID {who.pid} is a zombie"
        if abs(_born(process) - who.born) > 0.005:
            return "exited", f"PID {who.pid} now belongs to another process"
    except psutil.NoSuchProcess:
        return "exited", f"PID {who.pid} is gone"
    except (psutil.Error, OSError):
        return "unknown", f"the system will not describe PID {who.pid}"
    return "alive", f"PID {who.pid}" + (", suspended" if status == psutil.STATUS_STOPPED else "")


def _born(process: psutil.Process) -> float:
    # Linux counts from boot, and its idea of the boot's date moves whenever the clock is set.
    origin = psutil.boot_time() if sys.platform == "linux" else 0.0
    return round(process.create_time() - origin, 3)


def _boot() -> str:
    with contextlib.suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text(encoding="utf-8").strip()
    return ""


def _machine() -> str:
    with contextlib.suppress(OSError):  # containers may share a name, but each numbers its own processes
        return f"{platform.node()} {Path('/proc/self/ns/pid').readlink()}"
    return platform.node()
