"""The lessons' variants for a room, played by strangers."""

import re

from tests.lessons.harness import Notebook
from tests.room.seats import strangers

OPEN = ('Room(desk, host="0.0.0.0") if with_a_room else None', "Room(desk, port=0)")


def test_a_stranger_finishes_from_a_strangers_summary(desk, monkeypatch, capsys):
    def answer(turn):
        text = turn.text()
        time, paths = re.findall(r"sails at (\d\d:\d\d)", text), re.findall(r"See (\S+\.txt)", text)
        if turn.request.purpose == "compaction":
            return [f"Write the sailing time in sign.txt. See {paths[-1]}"]
        if "Wrote sign.txt" in text:
            return ["Done."]
        if time:
            return "", [("write_file", {"path": "sign.txt", "content": time[0]})]
        return "", [("read_file", {"path": paths[-1] if paths else "today.txt"})]

    notebook = Notebook("7", desk, 1, monkeypatch)
    notebook.add_released_cells()
    order = strangers(notebook.run("with_a_room = False", edit=OPEN), answer)
    notebook.run("room.relay()")
    assert "The sign is right: True" in capsys.readouterr().out
    assert len(set(order)) == len(order) == 6
    assert "today.txt" not in desk.history[3].text()
