"""The user's seat, as the browser's actions reach it."""

import pytest

from bethemodel.agent import Rules, ToolError, User
from bethemodel.core import user_seat
from tests.support import post, until


@pytest.fixture
def act(desk, monkeypatch):
    monkeypatch.setattr(user_seat, "in_this_notebook", desk.state.user_seat)

    def act(action, **details):
        return post(desk, {"token": desk.state.token, "action": action, **details}, "/desk/act").json()

    act("open")
    return act


def question(act, other_than=None):
    def new_one():
        shown = act("poll")["result"]["question"]
        return shown if shown != other_than else None

    return until(new_one)


def test_an_answer_to_an_earlier_question_allows_nothing(act, background):
    user = User()
    both = background(lambda: [user.approve("ls"), user.approve("rm -r work")])
    first = question(act)
    act("answer_as_user", question=first["id"], text="y")
    second = question(act, first)
    assert "error" in act("answer_as_user", question=first["id"], text="y")
    assert question(act) == second
    act("answer_as_user", question=second["id"], text="Leave it")
    with pytest.raises(ToolError, match="Leave it"):
        both.result(30)
    assert act("poll")["result"]["question"] is None


def test_a_command_is_shown_whole_and_as_text(act, desk, background):
    asking = background(User().approve, "echo <img src=x> \u202e" + "x" * 30_000 + "; rm -r work")
    html = question(act)["html"]
    assert "&lt;img src=x&gt; \\u202e" + "x" * 30_000 + "; rm -r work" in html
    desk.stop()
    with pytest.raises(ToolError):
        asking.result(30)


def test_a_rule_that_cannot_be_added_is_asked_for_again_with_the_reason(act, background):
    rules = Rules()
    asking = background(User(rules=rules).approve, "git status")
    first = question(act)
    act("answer_as_user", question=first["id"], text="/allow prefix make")
    second = question(act, first)
    assert "make" in second["html"]
    act("answer_as_user", question=second["id"], text="/allow prefix git")
    asking.result(30)
    assert [str(rule) for rule in rules] == ["session prefix git"]


def test_a_desk_that_no_page_has_shown_leaves_the_question_to_input(monkeypatch):
    monkeypatch.setattr(user_seat, "FIRST_PAGE_TIMEOUT_S", 0)
    monkeypatch.setattr(user_seat, "in_this_notebook", user_seat.UserSeat(lambda: None))
    monkeypatch.setattr("builtins.input", lambda prompt: "typed")
    assert User().ask("Which?") == "typed"
