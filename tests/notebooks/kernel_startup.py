"""Runs in each test kernel before its first cell. nbval cannot see a fault in a background thread, so write it down."""


def _record_faults():
    import logging
    import os
    import threading

    handler = logging.FileHandler(os.environ["BETHEMODEL_TEST_FAULTS"], encoding="utf-8", delay=True)
    handler.setLevel(logging.ERROR)
    for name in ("bethemodel", "asyncio"):
        logging.getLogger(name).addHandler(handler)

    def record(fault):
        error = (fault.exc_type, fault.exc_value, fault.exc_traceback)
        logging.getLogger("bethemodel").error("A background thread failed", exc_info=error)

    threading.excepthook = record


_record_faults()
del _record_faults
