"""Helpers for the commands that serve a page until they are stopped."""

import os
import signal
import sys
import threading
import time
import webbrowser
from typing import NoReturn


def has_screen() -> bool:
    """Say whether a browser can be opened. On a Linux server with no display, it cannot."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))


def open_in_browser(url: str) -> None:
    """Open a page if there is a screen. It is done in a thread, because a browser may not return until it is closed."""
    if has_screen():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def treat_termination_as_ctrl_c() -> None:
    """Make SIGTERM and SIGINT raise KeyboardInterrupt, so that the command cleans up after either."""
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.default_int_handler)


def wait_until_stopped() -> NoReturn:
    """Block until KeyboardInterrupt is raised."""
    while True:
        time.sleep(3600)  # Ctrl+C interrupts a sleep on every system, which is not true of a lock
