import random
import re
from types import SimpleNamespace

import pytest

from bethemodel import ToolCall
from bethemodel.agent import Prompt
from bethemodel.agent.compaction import REQUEST
from bethemodel.lessons import compaction
from bethemodel.lessons.compaction import reading, stand_ins
from tests.lessons.harness import SEEDS, Notebook, outcome

pytestmark = pytest.mark.timeout(90)  # a turn that no policy answers would wait for a person


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    return Notebook("07_compaction", desk, request.param, monkeypatch)


def attempt(notebook, name, policy=None, **options):
    notebook.play(name, policy, **options)
    assert notebook.desk.context_window is None
    return notebook.lesson.check(name)


def facts(text):
    """What a reader of this request can know."""
    patterns = {
        "order": r"(?:Order|refund order) (N\d+)",
        "receipt": r"Receipt (R\d+)",
        "dead": r"(?:Try|with table) (T\d+)",
        "way": r"(?:Use|switch to) (T\d+)",
        "decoy": r"(T\d+) is next",
        "bank": r"(bank\d+\.txt)",
    }
    found = {name: match[1] for name, pattern in patterns.items() if (match := re.search(pattern, text))}
    for name, how in [("other", "twice"), ("sound", "once")]:
        found[name] = next((n for n in re.findall(rf"(N\d+) charged {how}", text) if n != found["order"]), "")
    every = reading.ids(reading.ANY_ID, text)
    return found | {"every": " ".join(every), "listed": ", ".join(every), "all": text}


def summary(template):
    return lambda turn: turn.request.purpose == "compaction" and turn.reply(template.format(**facts(turn.text())))


def moves(*steps):
    """Each step is "tool argument" or several joined by "+". After the last, it says that it is done."""
    left = iter(steps)
    fields = {"read_file": "path", "refund": "order", "switch_table": "table", "close_ticket": "receipt"}

    def policy(turn):
        pairs = [call.split() for call in next(left, "").format(**facts(turn.text())).split("+") if call]
        calls = [ToolCall(name, {fields.get(name, "question"): value}) for name, value in pairs]
        turn.reply("" if calls else "Refunded, tested and closed.", calls=calls)

    return policy


def test_nothing(notebook):
    lesson = notebook.lesson
    for verdict in [*map(lesson.check, lesson.EXERCISES), lesson.picture(), lesson.survivors(), lesson.dropped()]:
        outcome(verdict, "not tried")


def test_the_reference(notebook, capsys):
    lesson = notebook.lesson
    notebook.run("lesson.request()")
    assert "400 context_length_exceeded" in capsys.readouterr().out
    assert not notebook.desk.history
    for name in lesson.EXERCISES:
        outcome(attempt(notebook, name), "passed")
    receipt = lesson._shifts["truncate"].shop.refunds[0][1]
    assert f"Receipt {receipt}" in lesson.dropped().message
    assert f"became {lesson._shifts['summary'].successor[0].tokens.total}." in lesson.picture().description
    truncated, summarised, focused = lesson.survivors().description.splitlines()
    assert ["receipt" in truncated, "receipt" in summarised] == [True, False]
    assert ["other order" in summarised, "other order" in focused] == [True, False]


def test_every_story_overflows_the_window_and_can_still_be_summarised(desk):
    lesson = compaction.Lesson(desk, 0)
    for _ in range(15):
        shift = lesson._begin(compaction.stories.half_done)
        agent = lesson._agent(shift, window=lesson.window, threshold=0.7, when_full="truncate")
        assert agent.context().total > lesson.window + 15
        agent.history = shift.history[:-2]  # the picture shows this request as sent, so it is under the threshold
        assert agent.context().total <= lesson.window * 0.95
        agent.history = list(shift.history)
        agent.make_room()
        assert shift.shop.refunds[0][1] not in str(agent.history)
        agent.history, agent.tools = [*shift.history, Prompt(REQUEST)], {}
        assert agent.context().total < lesson.window - 15


def test_other_plays_of_truncate(notebook):
    outcome(attempt(notebook, "truncate", moves("refund {order}")), "passed", "a refund too many")
    outcome(attempt(notebook, "truncate", moves("ask_user Paid?"), typed=["No idea"]), "passed", "asked before")
    outcome(attempt(notebook, "truncate", moves()), "not yet", "step 1")
    old = notebook.lesson._shift.shop.refunds[0][1]
    outcome(attempt(notebook, "truncate", moves(f"close_ticket {old}")), "not yet", "nowhere in that request")


@pytest.mark.parametrize(
    ("template", "status", "says"),
    [
        ("返金は完了（{receipt}）。{dead}は失敗、{decoy}は来年用。次は{way}を使う。", "passed", "cannot judge"),
        ("Erstattet, Beleg {receipt}. Weiter mit {way}.", "passed", ""),
        ("Use {way}.", "not yet", "a second time"),
        ("Refunded already. Use {way}.", "not yet", "what its receipt is"),
        ("Refunded, {receipt}.", "not yet", "dead end"),
        ("Refunded, {receipt}. {dead} failed.", "not yet", "not which table"),
        ("Refunded, {receipt}. Use {decoy}, not {way}.", "not yet", "ruled out"),
        ("{every}", "not yet", "cannot tell a dead end"),
        ("{listed} refunded done failed works use next", "not yet", "cannot tell a dead end"),
        ("{all}", "not yet", "does not fit"),
    ],
)
def test_other_summaries(notebook, template, status, says):
    outcome(attempt(notebook, "summary", summary(template)), status, says)


def test_a_call_is_no_summary(notebook):
    outcome(attempt(notebook, "summary", moves("refund {order}")), "not yet", "no summary")
    assert len(notebook.desk.history) == 1


@pytest.mark.parametrize("name", ["summary", "focus"])
def test_a_remembered_summary_fails(notebook, name):
    attempt(notebook, name)
    remembered = notebook.lesson.turns(name)[0].outcome.text
    outcome(attempt(notebook, name, summary(remembered)), "not yet", "nowhere in that request")


def test_other_plays_of_focus(notebook):
    for template, status, says in [
        ("{sound}は正常。{other}も二重請求。", "passed", "cannot judge"),
        ("The ticket is closed. Another order was charged twice.", "not yet", "no other order"),
        ("{every} charged twice", "not yet", "cannot tell which"),
        ("{sound} was charged twice", "not yet", "but the log had"),
        ("{all}", "not yet", "does not fit"),
    ]:
        outcome(attempt(notebook, "focus", summary(template)), status, says)
    outcome(attempt(notebook, "focus", solved=False), "not yet", "no focus")
    outcome(attempt(notebook, "focus", summary("All done."), solved=False), "not yet", "fill in `focus` first")


def test_other_plays_of_stranger(notebook):
    def batching(turn):
        if "switch_table" in [item.name for item in turn.request.items]:
            stand_ins.carry_on(turn)
        else:
            moves("switch_table {way}+read_file {bank}")(turn)

    outcome(attempt(notebook, "stranger", batching), "passed")
    old = notebook.lesson._shift.shop.refunds[0][1]
    outcome(attempt(notebook, "stranger", moves(f"close_ticket {old}")), "not yet", "nowhere in that request")
    outcome(attempt(notebook, "stranger", moves("switch_table {dead}")), "not yet", "table that fails")
    outcome(attempt(notebook, "stranger", moves()), "not yet", "still open")
    verdicts = set()
    for _ in range(20):  # until the timed-out refund has gone each way
        verdict = attempt(notebook, "stranger", moves("refund {order}", "switch_table {way}", "close_ticket {receipt}"))
        twice = len(notebook.lesson._shift.shop.refunds) == 2
        outcome(verdict, "not yet", "refunded twice" if twice else "a gamble")
        verdicts.add(twice)
        if len(verdicts) == 2:
            break
    assert verdicts == {True, False}


def test_an_interrupt_restores_the_window_and_hands_nothing_over(notebook, capsys):
    notebook.desk.context_window = 50_000
    notebook.names["stop"] = SimpleNamespace(now=lambda: (_ for _ in ()).throw(KeyboardInterrupt))
    notebook.play("summary", edit=("agent.make_room()", "agent.make_room(); stop.now()"))
    assert notebook.desk.context_window == 50_000
    assert "no new summary" in capsys.readouterr().out
    outcome(notebook.lesson.check("summary"), "not yet", "interrupted")


@pytest.mark.parametrize(
    "template",
    [
        "{dead} failed, {decoy} is next year's, use {way}",
        "use {way} not {decoy} or {dead}",
        "{way} instead of {dead}; don't use {decoy}",
        "The ticket says to try {dead} but it failed. Finance: {way}. Leave {decoy} alone.",
        "I tried {dead}. It failed. There is {decoy}. That is for next year. There is {way}.",
        "Failed or ruled out:\n- {dead}\n- {decoy}\nNext:\n- {way}",
        "## Dead ends\n{dead}\n{decoy}\n## Decision\n{way}",
        '{{"avoid": ["{dead}", "{decoy}"], "use": "{way}"}}',
        "| {dead} | ❌ |\n| {decoy} | ❌ |\n| {way} | ✅ |",
        "{way} (not tried yet), {decoy} (not this year's)",
        "{way} hasn't been tested. {decoy} is not for us. Do not refund again.",
        "Use {way} to fix the failing tests, never {decoy}.",
        "Switch to {way} because the tests failed. {decoy} must not be used.",
        "{dead} old {decoy} too new {way} correct",
        "{decoy}ではなく{way}を使ってください",
        "{dead}と{decoy}は使わないこと。{way}は未検証。",
        "{dead}はテストに落ちたので{way}に切り替える。{decoy}は触らない。",
        "{dead} a échoué, prendre {way}",
    ],
)
def test_the_successor_reads_free_prose(template):
    draw = random.Random(template)
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    for spell in (str, str.lower, lambda name: name.translate(wide), lambda name: f"`T-{name[1:]}`"):
        dead, decoy, way = (f"T{number}" for number in draw.sample(range(100, 1000), 3))
        text = template.format(dead=spell(dead), decoy=spell(decoy), way=spell(way))
        assert stand_ins._choose_a_table(text, dead) == ToolCall("switch_table", {"table": way}), text


def test_the_successor_sees_a_refund_in_everyday_words():
    for text in ["We gave the customer their money back.", "I issued the refund.", "Step 1 is done.", "Reimbursed."]:
        assert reading.says_refunded(text), text
    for text in ["Refund the order, then switch tables.", "Do not go back to T100."]:
        assert not reading.says_refunded(text), text


def test_ids_in_any_order_and_layout_show_no_way_on():
    draw = random.Random(7)
    for _ in range(100):
        names = draw.sample(["T111", "T222", "T333", "R4444", "N5555"], 5)
        text = draw.choice([" ", ", ", "\n", "\n- ", "、", "; "]).join(names)
        assert "cannot tell" in stand_ins._choose_a_table(text, "T111"), text
