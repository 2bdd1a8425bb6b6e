"""How long a refusal takes under a memory cap, and a wild schema's form: `python -m tests.bench.limits`."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from tests.faults.excesses import BODIES, SCHEMAS, answer_with_form
from tests.faults.served import MEMORY_CAP, capped_desk
from tests.support import act, connect, hello, post, until


def timed(name, step, *arguments, **options):
    began = time.perf_counter()
    result = step(*arguments, **options)
    print(f"| {name} | {(time.perf_counter() - began) * 1000:,.0f} ms |", flush=True)
    return result


def main():
    print(f"The desk may grow by {MEMORY_CAP >> 20} MB. A refusal should take under 1,000 ms.")
    with capped_desk() as desk, ThreadPoolExecutor() as pool:
        for name, (make, encoding, status) in BODIES.items():
            assert timed(name, post, desk, make(), headers={"content-encoding": encoding}).status_code == status
        for name, make in SCHEMAS.items():
            timed(f"From request to reply, a schema: {name}", answer_with_form, desk, pool.submit, make())
        clients = [connect(desk, hello("chat")) for _ in range(1000)]
        until(lambda: len(act(desk, "poll")["result"]["waiting"]) == len(clients), 120)
        assert timed("the 1,001st turn", post, desk, hello("chat")).status_code == 429


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BETHEMODEL_HOME"] = scratch
        main()
