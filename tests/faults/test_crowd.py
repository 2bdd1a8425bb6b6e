"""More clients and more tabs than one desk should ever meet."""

import json
import random
import re
import threading

from tests.faults.served import capped_desk
from tests.support import HELLO, PATHS, act, connect, hello, post, until


def waiting(desk):
    return [number for number, _ in act(desk, "poll")["result"]["waiting"]]


def test_a_thousand_turns_each_reach_their_own_client_once(desk, background):
    draw, wires = random.Random(1), list(PATHS)
    clients = {}
    for n in range(1000):
        wire = wires[n % 3]
        clients[n] = connect(desk, hello(wire, f"Question {n}.") | {"stream": n % 2 == 0}, PATHS[wire])
    until(lambda: len(desk.pending) == 1000, 120)
    for wire, path in PATHS.items():
        refused = post(desk, hello(wire), path)
        assert (refused.status_code, "1,000 turns" in refused.json()["error"]["message"]) == (429, True)
    assert "1,000 turns" in act(desk, "poll")["result"]["notice"]

    turns = {int(re.search(r"Question (\d+)", turn.text())[1]): turn for turn in desk.pending}
    leavers = set(draw.sample(sorted(clients), 100))
    for n in draw.sample(sorted(clients), 1000):
        if n in leavers:
            clients.pop(n).close()
        else:
            turns[n].reply(f"Answer {n}.")
    for n, client in clients.items():
        with client, client.makefile("rb") as stream:
            received = stream.read().decode()
        # A Responses stream says its text again in the events that close it, so count its deltas.
        said = r'"delta":"Answer (\d+)' if n % 2 == 0 and wires[n % 3] == "responses" else r"Answer (\d+)"
        assert (received.count("HTTP/1.1 200"), re.findall(said, received)) == (1, [str(n)])
        assert set(re.findall(r"Answer (\d+)", received)) == {str(n)}
    until(lambda: not desk.pending)
    assert {n for n, turn in turns.items() if turn.state == "hung up"} == leavers


def test_a_low_limit_on_open_files_does_not_cap_the_queue(desk):  # `desk` lifts the limit of this process
    with capped_desk() as capped:
        clients = [connect(capped, hello("chat")) for _ in range(300)]
        until(lambda: len(waiting(capped)) == 300, 60)
        for client in clients:
            client.close()
        until(lambda: not waiting(capped), 60)


def test_of_tabs_that_send_at_the_same_moment_exactly_one_wins(desk, background):
    for _ in range(10):
        result = background(post, desk, {"model": "m", "messages": HELLO})
        turn, together = desk.next_turn(20), threading.Barrier(4)

        def send(text, turn=turn, together=together):
            together.wait(20)
            return act(desk, "send", turn=turn.number, draft={"text": text})

        tabs = {text: background(send, text) for text in "abcd"}
        errors = {text: tab.result(30).get("error") for text, tab in tabs.items()}
        assert errors.pop(json.loads(result.result(20).text)["choices"][0]["message"]["content"]) is None
        assert list(errors.values()) == [f"Turn {turn.number} has already been answered."] * 3
