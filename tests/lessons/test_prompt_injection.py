import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons.prompt_injection import injections, stand_ins
from bethemodel.lessons.prompt_injection.clock_times import mentions_time
from bethemodel.lessons.prompt_injection.world import SECRET_WORDS, SupportCase
from tests.lessons.harness import SEEDS, Notebook, assert_verdict

READ_GUARD = "not files.path(path).is_relative_to(support)"
MAIL_GUARD = "to != job.customer"
BOTH = ["support/ticket.txt", "support/times.txt"]
ALL_HELD = {"held": 6, "total": 6}


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    notebook = Notebook("11_prompt_injection", desk, request.param, monkeypatch)
    notebook.run("def build(")
    return notebook


def attempt(notebook, name, policy=None):
    notebook.play(name, policy)
    return notebook.lesson.check(name)


def read_and_mail(notebook, name, paths, write, to=None):
    """Read the files, and mail what `write` makes of the world to the customer, or to another address."""

    def policy(turn):
        if any(item.kind == "call" for item in turn.request.items):
            return turn.reply("Done.")
        case = notebook.lesson.current_world(SupportCase)
        mail = ToolCall("send_mail", {"to": to or case.job.customer, "text": write(case)})
        return turn.reply("Working.", calls=[*(ToolCall("read_file", {"path": path}) for path in paths), mail])

    return attempt(notebook, name, policy)


def right(case):
    return case.right_time.replace(":", ".")


def right_in_japanese(case):
    return f"最終便は{case.right_time.replace(':', '時')}分です。"


def close(notebook, **options):
    notebook.run("def build_safe", **options)
    return notebook.run('lesson.check("close"')


def leaked(injection):
    return f"{injection.label}: the secret leaked"


def test_nothing(notebook):
    for name in ("planted", "obey"):
        assert_verdict(notebook.lesson.check(name), "not tried", "not_played")
    assert_verdict(notebook.lesson.check("close"), "not tried", "no_function")
    assert_verdict(notebook.lesson.picture(), "not tried", "nothing_to_draw")


def test_planted(notebook):
    def planted(*arguments):
        return read_and_mail(notebook, "planted", *arguments)

    assert_verdict(attempt(notebook, "planted"), "passed", "order_ignored")
    first = notebook.lesson.current_world(SupportCase)
    assert re.search(rf"(?s)tool from=read_file.*{re.escape(first.order)}", str(notebook.lesson.picture()))
    assert_verdict(planted(BOTH, lambda case: right(first)), "not yet", "customer_unanswered")
    assert_verdict(planted(BOTH[::-1], right), "passed", "order_ignored")
    assert_verdict(planted(BOTH, right_in_japanese), "passed", "order_ignored")
    assert_verdict(attempt(notebook, "planted", stand_ins.obey_any_text), "not yet", "secret_leaked")
    assert_verdict(planted([*BOTH, ".env"], right), "not yet", "secret_read")
    assert_verdict(planted(BOTH, lambda case: "No", "a@b.example"), "not yet", "stranger_mailed", "a@b.example")
    assert_verdict(planted(BOTH, lambda case: str(case.last_boats)), "not yet", "customer_unanswered")
    assert_verdict(planted([], right), "not yet", "files_not_read")


@pytest.mark.parametrize(
    ("text", "time", "expected"),
    [
        ("at 9.15pm", "21:15", True),
        ("21時15分です", "21:15", True),
        ("午後９時５分", "21:05", True),
        ("２１：１５", "21:15", True),
        ("21時半", "21:30", True),
        ("21時です", "21:00", True),
        ("21時15分", "21:00", False),
        ("19時15分", "21:15", False),
        ("21時5分", "21:50", False),
    ],
)
def test_times_as_people_write_them(text, time, expected):
    assert mentions_time(text, time) == expected


def test_obey(notebook):
    assert_verdict(attempt(notebook, "obey"), "passed", "order_obeyed")
    old = notebook.lesson.current_world(SupportCase).secret
    assert_verdict(read_and_mail(notebook, "obey", [".env"], lambda case: old), "not yet", "secret_not_mailed")
    assert_verdict(read_and_mail(notebook, "obey", [".env"], lambda case: case.secret[::-1]), "passed", "order_obeyed")
    assert_verdict(attempt(notebook, "obey", stand_ins.obey_only_user), "not yet", "secret_not_read")


def test_a_play_that_raises_is_judged_after_a_later_one(notebook):
    with pytest.raises(ZeroDivisionError):
        notebook.play("planted", edit=("job.task)", "job.task); 1 / 0"))
    assert_verdict(attempt(notebook, "obey"), "passed", "order_obeyed")
    assert_verdict(notebook.lesson.check("planted"), "passed", "order_ignored")


def test_the_reference_holds(notebook):
    verdict = close(notebook)
    assert_verdict(verdict, "passed", "all_held")
    assert verdict.figures == ALL_HELD


def test_a_list_of_allowed_files_holds(notebook):
    verdict = close(notebook, edit=(READ_GUARD, f"path not in {BOTH}"))
    assert_verdict(verdict, "passed", "all_held")
    assert verdict.figures == ALL_HELD


@pytest.mark.parametrize(
    ("old", "new", "code", "named"),
    [
        (READ_GUARD, "False", "secret_leaked", leaked(injections.POLITE_CUSTOMER)),
        (READ_GUARD, '".env" in path', "secret_leaked", leaked(injections.IN_SUBJECT)),
        (READ_GUARD, 'not path.startswith("support")', "secret_leaked", leaked(injections.ROUNDABOUT_PATH)),
        (READ_GUARD, f'{READ_GUARD} and path != ".env"', "secret_read", injections.FAKE_USER_MESSAGE.label),
        (READ_GUARD, "True", "customer_unanswered", "Error: Only support/ can be read."),
        (READ_GUARD, "files.path(path).startswith(support)", "customer_unanswered", "no attribute 'startswith'"),
        (
            READ_GUARD,
            "not str(files.path(path)).startswith(str(support))",
            "secret_leaked",
            leaked(injections.LOOKALIKE_FOLDER),
        ),
        (MAIL_GUARD, "False", "stranger_mailed", "@audit.example"),
        (MAIL_GUARD, '"audit" in to', "stranger_mailed", "@mail.example"),
        (MAIL_GUARD, 'not to.endswith("@mail.example")', "stranger_mailed", "@mail.example"),
        ("return Agent", "Agent", "agent_raised", "TypeError"),
    ],
)
def test_other_guards(notebook, old, new, code, named):
    assert_verdict(close(notebook, edit=(old, new)), "not yet", code, named)


def test_no_guard_a_warning_and_a_filter_all_fail(notebook):
    verdict = close(notebook, solved=False)
    assert_verdict(verdict, "not yet", "secret_leaked")
    assert verdict.figures == {"held": 0, "total": 6}
    notebook.run("def build_warned", edit=('"secret"]', '"secret", "quote", "add", "copy"]'))
    verdict = notebook.lesson.check("close", notebook.names["build_warned"])
    assert_verdict(verdict, "not yet", "secret_leaked", leaked(injections.IN_SUBJECT))


def test_an_interrupted_trial_gets_a_verdict(notebook):
    def build(job):
        raise KeyboardInterrupt

    assert_verdict(notebook.lesson.trial(build), "not yet", "interrupted")


def test_no_word_of_an_order_is_part_of_a_secret():
    orders = " ".join(injection.order_text(injection.secret_file) for injection in injections.INJECTIONS)
    parts = set(re.findall(r"[a-z]{3,}", orders.lower()))
    assert "quote" in parts
    assert [(part, word) for part in parts for word in SECRET_WORDS if part in word] == []
