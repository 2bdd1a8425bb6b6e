"""Runs in each test kernel before its first cell."""


def _start_without_progress():
    import os
    import tempfile

    if not os.environ.get("JPY_SESSION_NAME"):  # under JupyterLab, the launcher's folder is the one being tested
        os.environ["BETHEMODEL_DIR"] = tempfile.mkdtemp(dir=os.environ["BETHEMODEL_DIR"])


def _record_faults():
    """nbval cannot see a fault in a background thread, so write it down."""
    import logging
    import os
    import threading

    handler = logging.FileHandler(os.environ["BETHEMODEL_TEST_FAULTS"], encoding="utf-8", delay=True)
    handler.setLevel(logging.ERROR)
    for name in ("bethemodel", "asyncio"):
        logging.getLogger(name).addHandler(handler)

    def record(fault):
        if not threading.main_thread().is_alive():
            return  # the kernel is exiting, and has closed the sockets that a daemon thread may still be using
        error = (fault.exc_type, fault.exc_value, fault.exc_traceback)
        logging.getLogger("bethemodel").error("A background thread failed", exc_info=error)

    threading.excepthook = record


_start_without_progress()
_record_faults()
del _start_without_progress, _record_faults
