import queue
import sys
import threading

import pytest

from bethemodel.lessons.stand_in import standing_in
from tests.support import hello, post


@pytest.mark.parametrize("stop", [int, pytest.fail, pytest.skip, sys.exit])
def test_whatever_a_stand_in_raises_reaches_the_client_and_is_reported(desk, monkeypatch, stop):
    reported = queue.Queue()
    monkeypatch.setattr(threading, "excepthook", reported.put)
    with standing_in(desk, lambda turn: stop("Not what I expected.")):
        response = post(desk, hello("chat"))
    assert (response.status_code, "Not what I expected." in response.text) == (500, True)
    assert "Not what I expected." in str(reported.get(timeout=20).exc_value)
