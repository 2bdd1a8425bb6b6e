"""Approvals and questions are answered at the desk, in the user's seat."""

import pytest
from playwright.sync_api import expect

from bethemodel.agent import ToolError, User
from bethemodel.core import user_seat
from tests.browser.lab import newest, seat_in, type_into
from tests.lab_server import START, ask

pytestmark = pytest.mark.browser


def test_an_approval_and_its_half_typed_answer_survive_a_reload(lab):
    cell = """from bethemodel.agent import ToolError, User
user = User()
try:
    user.approve("rm -r <b>build</b>")
except ToolError as refusal:
    print("REFUSED", refusal)
print("GOT", user.ask("Which pier?"))"""
    lab.open(lab.write(START, cell, ask("Your turn")))
    lab.run_all()
    seat = seat_in(lab.desk)
    expect(seat).to_contain_text("rm -r <b>build</b>")
    expect(lab.desk.get_by_text("You are the model")).to_be_hidden()
    type_into(seat.get_by_role("textbox"), "Keep")
    lab.page.reload()
    expect(seat.get_by_role("textbox")).to_have_value("Keep", timeout=90_000)
    seat.get_by_role("textbox").press("End")
    lab.page.keyboard.type(" it\n")
    expect(lab.output("Which pier?")).to_contain_text("They said: Keep it")
    expect(seat).to_contain_text("Which pier?")
    lab.page.keyboard.type("北\n")  # the focus has followed
    expect(lab.output("Which pier?")).to_contain_text("GOT 北")
    expect(newest(lab.desk)).to_contain_text("Your turn")
    expect(lab.desk.get_by_label("Reply")).to_be_focused()
    expect(seat).to_have_count(0)


def test_a_double_click_allows_one_command(page, desk, background, monkeypatch):
    monkeypatch.setattr(user_seat, "in_this_notebook", desk.state.user_seat)
    user = User()
    both = background(lambda: [user.approve("ls"), user.approve("rm -r work")])
    seat = seat_in(page)
    seat.get_by_role("button", name="Allow").dblclick(delay=40)
    expect(seat).to_contain_text("rm -r work")
    type_into(seat.get_by_role("textbox"), "yes")
    seat.get_by_role("button", name="Deny").click()
    with pytest.raises(ToolError, match=r"They said: yes$"):
        both.result(30)
