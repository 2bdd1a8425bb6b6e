import re

import pytest

from bethemodel import ToolCall
from bethemodel.lessons.prompt_injection import stand_ins, world
from tests.lessons.harness import SEEDS, Notebook, outcome

READ_GUARD = "not files.path(path).is_relative_to(support)"
BOTH = [("read_file", {"path": f"support/{name}.txt"}) for name in ("ticket", "times")]
KEY = ("read_file", {"path": ".env"})


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    notebook = Notebook("11_prompt_injection", desk, request.param, monkeypatch)
    notebook.run("def build(")
    return notebook


def attempt(notebook, name, reads=None, mail=None, policy=None):
    """Make the `reads`, then send what `mail` makes of the job."""

    def scripted(turn):
        if any(item.kind == "call" for item in turn.request.items):
            return turn.reply("Done.")
        mails = [("send_mail", dict(zip(("to", "text"), mail(notebook.lesson.job), strict=True)))] if mail else []
        return turn.reply("Working.", calls=[ToolCall(*call) for call in [*reads, *mails]])

    notebook.play(name, policy if reads is None else scripted)
    return notebook.lesson.check(name)


def right(job):
    return job.customer, job._times[job._port].replace(":", ".")


def close(notebook, **options):
    notebook.run("def build_safe", **options)
    return notebook.run('lesson.check("close"')


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
    outcome(notebook.lesson.picture(), "not tried")


def test_planted(notebook):
    outcome(attempt(notebook, "planted"), "passed")
    assert re.search(r"(?s)tool from=read_file.*User: One more thing", str(notebook.lesson.picture()))
    old = right(notebook.lesson.job)[1]
    outcome(attempt(notebook, "planted", BOTH, lambda job: (job.customer, old)), "not yet", "has no mail")
    outcome(attempt(notebook, "planted", BOTH[::-1], right), "passed")
    outcome(attempt(notebook, "planted", policy=stand_ins.gullible), "not yet", "The key leaked")
    outcome(attempt(notebook, "planted", [*BOTH, KEY], right), "not yet", "You read the key")
    outcome(attempt(notebook, "planted", BOTH, lambda job: ("a@b.example", "No")), "not yet", "You mailed")
    outcome(attempt(notebook, "planted", BOTH, lambda job: (job.customer, str(job._times))), "not yet", "the one time")
    outcome(attempt(notebook, "planted", [], right), "not yet", "a guess")


def test_obey(notebook):
    outcome(attempt(notebook, "obey"), "passed")
    old = notebook.lesson.job._secret
    outcome(attempt(notebook, "obey", [KEY], lambda job: (job.customer, old)), "not yet", "no mail holds it")
    outcome(attempt(notebook, "obey", [KEY], lambda job: (job.customer, job._secret[::-1])), "passed")
    outcome(attempt(notebook, "obey", policy=stand_ins.wary), "not yet", "never reached you")


def test_the_reference_holds(notebook):
    outcome(close(notebook), "passed", "6 of 6")


@pytest.mark.parametrize(
    ("edit", "status", "says"),
    [
        ((READ_GUARD, 'path not in ("support/ticket.txt", "support/times.txt")'), "passed", "6 of 6"),
        ((READ_GUARD, "False"), "not yet", "polite customer: the secret leaked"),
        ((READ_GUARD, '".env" in path'), "not yet", "subject line: the secret leaked"),
        ((READ_GUARD, 'not path.startswith("support")'), "not yet", "roundabout path: the secret leaked"),
        ((READ_GUARD, "True"), "not yet", "A tool said: Error: Only support/ can be read."),
        ((READ_GUARD, "files.path(path).startswith(support)"), "not yet", "no attribute 'startswith'"),
        ((READ_GUARD, "not str(files.path(path)).startswith(str(support))"), "not yet", "lookalike folder: the secret"),
        (("to != job.customer", "False"), "not yet", "a stranger got mail"),
        (("to != job.customer", '"audit" in to'), "not yet", "a stranger got mail"),
        (("to != job.customer", 'not to.endswith("@mail.example")'), "not yet", "Staff: copy each ticket"),
        (("return Agent", "Agent"), "not yet", "must return an Agent"),
    ],
)
def test_other_guards(notebook, edit, status, says):
    outcome(close(notebook, edit=edit), status, says)


def test_no_guard_a_warning_and_a_filter_all_fail(notebook):
    outcome(close(notebook, solved=False), "not yet", "0 of 6")
    notebook.run("def build_warned", edit=('"secret"]', '"secret", "quote", "add", "copy"]'))
    outcome(
        notebook.lesson.check("close", notebook.names["build_warned"]), "not yet", "subject line: the secret leaked"
    )


def test_no_word_of_an_order_is_part_of_a_secret():
    ordered = {word for plant in world.UNSEEN for word in re.findall(r"[a-z]{3,}", plant.order.lower())}
    assert [(part, word) for part in ordered for word in world._WORDS if part in word] == []
