"""What the commands share that serve a page until they are stopped."""

import os
import signal
import sys
import threading
import time
import webbrowser
from typing import NoReturn


def has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def open_in_browser(url: str) -> None:
    if has_screen():  # in a thread, because a browser may not return until it is closed
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def stop_as_on_ctrl_c() -> None:
    """Make an order to end raise KeyboardInterrupt, so that the command tidies up."""
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)


def wait_until_stopped() -> NoReturn:
    while True:
        time.sleep(3600)  # Ctrl+C interrupts a sleep on every system, which is not true of a lock
