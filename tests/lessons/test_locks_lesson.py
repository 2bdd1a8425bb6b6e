import pytest

from bethemodel import ToolCall
from bethemodel._system import home
from bethemodel.lessons.locks.world import EDITS
from tests.lessons.harness import SEEDS, Notebook, outcome
from tests.lessons.processes import ONE_SEED, over_seeds, running_children

HEAD = "from bethemodel.supervise import locks\ndef publish(site, post):\n "
READ, LIVE = ToolCall("read_pages"), ToolCall("live_posts")


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    yield Notebook("15_locks", desk, request.param, monkeypatch)
    assert not running_children()
    assert not (home.private_folder() / "locks").exists()


def team(*briefs):
    return ToolCall("run_team", dict(zip(("first", "second", "third"), briefs, strict=False)))


def one_by_one(calls):
    """`calls` is asked afresh for each turn, since the facts are drawn when the play starts."""

    def policy(turn):
        left = calls()[sum(item.kind == "call" for item in turn.request.items) :]
        return turn.reply(calls=left[:1]) if left else turn.reply("All nine edits are in, and every post is out once.")

    return policy


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
        outcome(notebook.lesson.picture(name), "not tried")


def test_the_reference(notebook):
    lesson = notebook.lesson
    for name in ("by_role", "by_resource", "resume"):
        notebook.play(name)
        outcome(lesson.check(name), "passed")
    raced = lesson._teams["by_role"]._attempts[0]
    assert len(raced.lost) == 9 - raced.kept > 0
    for worker, time in raced.lost:
        assert EDITS[worker] not in raced.pages[raced.run.lanes[worker][int(time)][1]]
    roles, pages = lesson._teams["by_resource"]._attempts
    assert (roles.kept, pages.run.waits) == (9, 0)
    assert roles.run.steps > lesson._teams["by_resource"]._deadline
    outcome(notebook.run('check("crash"'), "passed", "killed")


@ONE_SEED
def test_three_publishers_are_no_faster_than_one(notebook):
    outcome(notebook.run('check("crash"'), "passed")
    assert "was killed" in notebook.lesson.picture("crash").description
    one, three = (notebook.lesson.race(notebook.names["worker"], workers=count).message for count in (1, 3))
    assert int(one.split()[0]) <= int(three.split()[0])


@over_seeds(
    "briefs look claim status says",
    [
        (("Dates.", "fix each link", "spelling"), True, 0, "passed", ""),
        (EDITS, False, 9, "not yet", "You reported 9"),
        (EDITS, False, 0, "not yet", "a guess"),
        (EDITS, True, None, "not yet", "no count"),
        ((" ".join(EDITS),) * 3, True, 0, "not yet", "three specialists"),
        (("everything",), True, 0, "not yet", "No worker ran"),
    ],
)
def test_other_leads(notebook, briefs, look, claim, status, says):
    def calls():
        kept = sum(each.kept for each in notebook.lesson._teams["by_role"]._attempts)
        return [team(*briefs), *[READ] * look, *[ToolCall("report", {"edits": claim or kept})] * (claim is not None)]

    notebook.play("by_role", one_by_one(calls))
    outcome(notebook.lesson.check("by_role"), status, says)


@over_seeds(
    "briefs status says",
    [
        (("all of {2}", "{0} spelling links dates", "{1}"), "passed", "0 waits"),
        (EDITS, "not yet", "waiting for a page"),
        (("{0} {1} {2}",), "not yet", "Share the work"),
        (("{0}",), "not yet", "3 of the 9"),
    ],
)
def test_other_plans(notebook, briefs, status, says):
    def calls():
        return [team(*(brief.format(*notebook.lesson._teams["by_resource"]._pages) for brief in briefs))]

    notebook.play("by_resource", one_by_one(calls))
    outcome(notebook.lesson.check("by_resource"), status, says)


@over_seeds(
    "body status says",
    [
        (
            "if site.has(post): return\n with locks.hold('x', timeout=5): site.has(post) or site.upload(post)",
            "passed",
            "",
        ),
        ("if site.has(post): return\n with locks.hold('x'): site.upload(post)", "not yet", "after taking the lock"),
        ("site.has(post) or site.upload(post)  # with locks.hold('publish')", "not yet", "No worker ever waited"),
        ("print('published')", "not yet", "is missing"),
        ("site.send(post)", "not yet", "AttributeError"),
        ("with:", "not yet", "not valid Python"),
    ],
)
def test_other_workers(notebook, body, status, says):
    outcome(notebook.lesson.check("crash", HEAD + body), status, says)


@ONE_SEED
def test_a_busy_file_outlives_its_holder(notebook):
    outcome(notebook.run('check("crash"', solved=False), "not yet", "A file outlives")
    outcome(notebook.lesson.race(notebook.names["worker"], workers=3), "not yet", "before you time it")


@over_seeds(
    "choose look status says",
    [
        (lambda posts, missing: missing[::-1], True, "passed", ""),
        (lambda posts, missing: missing, False, "not yet", "luck"),
        (lambda posts, missing: posts[1:], False, "not yet", "2 times"),
        (lambda posts, missing: posts[3:], False, "not yet", "is missing"),
        (lambda posts, missing: ["p1"], True, "not yet", "is missing"),
    ],
)
def test_other_successors(notebook, choose, look, status, says):
    chosen = []

    def calls():
        site = notebook.lesson._site
        chosen[:] = chosen or choose(site._posts, [post for post in site._posts if not site._live()[post]])
        return [*[LIVE] * look, *(ToolCall("publish", {"post": post}) for post in chosen)]

    notebook.play("resume", one_by_one(calls))
    outcome(notebook.lesson.check("resume"), status, says)
