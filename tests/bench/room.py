"""200 seats answer a poll: `python -m tests.bench.room`. The seats are threads of another process, on loopback."""

import multiprocessing
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from tests.room.seats import Attendee, press
from tests.support import function, until

SEATS, ROUNDS = 200, 5


def attend(join_url, deliveries):
    def sit(number):
        seat, revision, times = Attendee(join_url, f"Seat {number}"), None, []
        seat.act("open")
        while len(times) < ROUNDS:
            if snapshot := seat.act("poll", after=revision, wait=True)["result"]:
                revision = snapshot["revision"]
                if snapshot["front"]:
                    times.append(time.time())
                    for _ in range(2):  # a double tap must not count twice
                        seat.act("send", turn=snapshot["front"]["number"], draft={"text": f"Answer {number}"})
        return times

    with ThreadPoolExecutor(SEATS) as pool:
        deliveries.put(list(pool.map(sit, range(SEATS))))


def main():
    import bethemodel
    from bethemodel.room import FILE_TOOLS, Room

    desk = bethemodel.start(port=0)
    room, spawn = Room(desk, port=0), multiprocessing.get_context("spawn")
    deliveries = spawn.Queue()
    spawn.Process(target=attend, args=(room.join_url, deliveries), daemon=True).start()
    until(lambda: len(room.seats) == SEATS, 60)
    create, tools = desk.client().chat.completions.create, [function(name) for name in FILE_TOOLS]
    with room.poll(), ThreadPoolExecutor() as pool:
        for number in range(1, ROUNDS + 1):
            time.sleep(1)
            result = pool.submit(create, model="human", messages=[{"role": "user", "content": "Hm?"}], tools=tools)
            room_turn = until(lambda number=number: room._scheduler.room_turns.get(number))
            until(lambda room_turn=room_turn: len(room_turn.votes) >= SEATS, 60)
            assert sorted(reply.text for reply in room_turn.votes.values()) == sorted(
                f"Answer {n}" for n in range(SEATS)
            )
            press(room, "draw", number)
            result.result()
    seats = deliveries.get()
    lags = [(at - turn.arrived) * 1000 for times in seats for at, turn in zip(times, desk.inbox.history(), strict=True)]
    print(f"{SEATS} seats, {ROUNDS} polls: each reply was counted once")
    print(f"Deal to delivery: median {statistics.median(lags):.0f} ms, ", end="")
    print(f"95th percentile {statistics.quantiles(lags, n=20)[-1]:.0f} ms (under 1,000 is the target)")
    desk.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BETHEMODEL_HOME"] = scratch
        main()
