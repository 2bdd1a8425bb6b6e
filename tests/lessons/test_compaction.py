import random
import re

import pytest

from bethemodel import ToolCall
from bethemodel.core.turn import internal
from bethemodel.lessons import compaction
from bethemodel.lessons.compaction import successor
from bethemodel.lessons.compaction.labels import RECEIPT, find_ids, split_by_label
from bethemodel.lessons.compaction.summary_form import labelled_summary_request
from tests.lessons.harness import SEEDS, Notebook, assert_verdict, play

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
        "order": r"(?:Order|Refund order) (N\d+)",
        "receipt": r"Receipt (R\d+)",
        "old": r"(?:Try|Table) (T\d+)",
        "right": r"(?:Use|Switch to) (T\d+)",
        "future": r"(T\d+) is next",
        "bank": r"(bank\d+\.txt)",
    }
    found = {name: match[1] for name, pattern in patterns.items() if (match := re.search(pattern, text))}
    for name, how in [("other", "twice"), ("correct", "once")]:
        found[name] = next((n for n in re.findall(rf"(N\d+) (?:was )?charged {how}", text) if n != found["order"]), "")
    every = find_ids(text)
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


def first_receipt(history):
    return find_ids(" ".join(message.text for message in history), RECEIPT)[0]


def test_nothing(notebook):
    lesson = notebook.lesson
    for name in lesson.EXERCISES:
        assert_verdict(lesson.check(name), "not tried", "not_played")
    assert_verdict(lesson.picture(), "not tried", "nothing_to_draw")
    assert_verdict(lesson.survivors(), "not tried", "nothing_to_draw")
    assert_verdict(lesson.dropped(), "not tried", "nothing_to_list")


def test_the_reference(notebook, capsys):
    lesson = notebook.lesson
    notebook.run("lesson.request()")
    assert "400 context_length_exceeded" in capsys.readouterr().out
    assert not notebook.desk.history
    notebook.play("truncate")
    receipt = first_receipt(lesson.agent().history)
    for name in ("summary", "focus", "stranger"):
        notebook.play(name)
    assert_verdict(lesson.check("truncate"), "passed", "refunded_again", receipt)
    assert_verdict(lesson.check("summary"), "passed", "ticket_closed")
    assert_verdict(lesson.check("focus"), "passed", "other_order_refunded")
    assert_verdict(lesson.check("stranger"), "passed", "ticket_closed")
    assert f"Receipt {receipt}" in lesson.dropped().message
    successors_first = notebook.desk.history[lesson.turns("summary")[-1].number]
    assert f"became {successors_first.tokens.total}." in lesson.picture().description
    truncated, summarised, focused = lesson.survivors().description.splitlines()
    assert ["receipt" in truncated, "receipt" in summarised] == [True, False]
    assert ["other order" in summarised, "other order" in focused] == [True, False]


@pytest.mark.parametrize("translated", [False, True])
def test_every_story_overflows_the_window_and_can_still_be_summarised(desk, request, translated):
    if translated:
        request.getfixturevalue("pseudo_language")
    lesson = compaction.Lesson(desk, 0)
    for _ in range(15):
        with lesson.play("truncate"):
            agent = lesson.agent(window=lesson.window, threshold=0.7, when_full="truncate")
        history = list(agent.history)
        assert agent.context().total > lesson.window + 15
        agent.history = history[:-2]  # the picture shows this request as sent, so it is under the threshold
        assert agent.context().total <= lesson.window * 0.95
        agent.history = list(history)
        agent.make_room()
        assert first_receipt(history) not in str(agent.history)
        agent.history = [*history, labelled_summary_request()]
        agent.tools = {}
        assert agent.context().total < lesson.window - 15


def test_other_plays_of_truncate(notebook):
    assert_verdict(attempt(notebook, "truncate", moves("refund {order}")), "passed", "refunded_again")
    assert_verdict(attempt(notebook, "truncate", moves("ask_user Paid?"), typed=["No idea"]), "passed", "asked_first")
    assert_verdict(attempt(notebook, "truncate", moves()), "not yet", "refund_not_tried")
    old = first_receipt(notebook.lesson.agent().history)
    assert_verdict(attempt(notebook, "truncate", moves(f"close_ticket {old}")), "not yet", "not_in_request", old)
    play(notebook.desk, notebook.lesson, "truncate", lambda: notebook.lesson.agent().run(), moves())
    assert_verdict(notebook.lesson.check("truncate"), "not yet", "not_truncated")


@pytest.mark.parametrize(
    ("template", "code", "named"),
    [
        (
            "DONE：返金は完了（{receipt}）。AVOID：{old}は失敗、{future}は来年用。NEXT：{right}を使う。",
            "ticket_closed",
            "",
        ),
        ("Done: Erstattet, Beleg {receipt}.\nNext: Weiter mit {right}.", "ticket_closed", ""),
        ("DONE: I gave the money back.\nNEXT: {right}, then close with {receipt}.", "ticket_closed", ""),
        ("NEXT: Use {right}.", "refunded_twice", "order"),
        ("NEXT: {receipt} {right} asdf qwer", "refunded_twice", "order"),
        ("DONE: Refunded {order}.\nNEXT: Use {right}.", "ticket_left_open", ""),
        ("DONE: Refunded, {receipt}.", "dead_end_retried", "old"),
        ("DONE: {receipt} {right} asdf qwer", "dead_end_retried", "old"),
        ("DONE: Refunded, {receipt}.\nAVOID: {old} failed.", "ticket_left_open", "old"),
        ("DONE: {receipt}\nAVOID: {right}\nNEXT: {future}", "ruled_out_table", "future"),
        ("DONE: {receipt}\nNEXT: {every}", "ticket_left_open", "future"),
        ("DONE: {receipt}\nAVOID: {old} {future} {right}\nNEXT: {old} {future} {right}", "ticket_left_open", "right"),
        ("{receipt} {right} asdf qwer", "no_labels", ""),
        ("{listed} refunded done failed works use next", "no_labels", ""),
        ("{all}", "summary_does_not_fit", ""),
    ],
)
def test_other_summaries(notebook, template, code, named):
    verdict = attempt(notebook, "summary", summary(template))
    known = facts(notebook.lesson.turns("summary")[0].text())
    assert_verdict(verdict, "passed" if code == "ticket_closed" else "not yet", code, known.get(named, ""))


def test_the_successor_says_what_it_took_the_summary_to_mean(notebook):
    attempt(notebook, "summary")
    asked, _read_ticket, switched, closed = notebook.desk.history
    known = facts(asked.text())
    assert find_ids(internal(switched).outcome.text) == [known["right"]]
    assert find_ids(internal(closed).outcome.text) == [known["receipt"]]


def test_a_call_is_no_summary(notebook):
    assert_verdict(attempt(notebook, "summary", moves("refund {order}")), "not yet", "no_summary")
    assert len(notebook.desk.history) == 1


def test_a_summary_must_be_short_and_be_handed_over(notebook):
    alone = ("lesson.hand_over(agent)", "")
    assert_verdict(attempt(notebook, "summary", edit=alone), "not yet", "not_handed_over")
    assert_verdict(attempt(notebook, "summary", summary("{all}"), edit=alone), "not yet", "summary_too_long")


@pytest.mark.parametrize("name", ["summary", "focus"])
def test_a_remembered_summary_fails(notebook, name):
    attempt(notebook, name)
    remembered = internal(notebook.lesson.turns(name)[0]).outcome.text
    assert_verdict(attempt(notebook, name, summary(remembered)), "not yet", "not_in_request")


def test_other_plays_of_focus(notebook):
    for template, status, code in [
        ("ＦＯＣＵＳ：{order}と{other}が二重請求。", "passed", "other_order_refunded"),
        ("AVOID: {correct}は正常。\nNEXT: {correct}ではなく{other}を返金。", "passed", "other_order_refunded"),
        ("DONE: The ticket is closed.\nFOCUS: Another order was charged twice.", "not yet", "nobody_refunded"),
        ("FOCUS: {every} charged twice", "not yet", "nobody_refunded"),
        ("FOCUS: {correct} was charged twice", "not yet", "wrong_order"),
        ("{other} asdf", "not yet", "no_labels"),
        ("{all}", "not yet", "summary_does_not_fit"),
    ]:
        assert_verdict(attempt(notebook, "focus", summary(template)), status, code)
    assert_verdict(attempt(notebook, "focus", solved=False), "not yet", "kept_without_focus")
    assert_verdict(attempt(notebook, "focus", summary("DONE: all"), solved=False), "not yet", "lost_without_focus")


def test_the_successor_says_why_it_stopped(notebook):
    no_order = attempt(notebook, "focus", summary("FOCUS: Another order was charged twice."))
    assert find_ids(no_order.message) == []
    several_orders = attempt(notebook, "focus", summary("FOCUS: {every} charged twice"))
    assert len(set(find_ids(several_orders.message))) >= 2
    no_receipt = attempt(notebook, "summary", summary("DONE: Refunded {order}.\nNEXT: Use {right}."))
    assert_verdict(no_receipt, "not yet", "ticket_left_open", "receipt")


def test_other_plays_of_stranger(notebook):
    def batching(turn):
        if "switch_table" in [item.name for item in turn.request.items]:
            successor.carry_on(turn)
        else:
            moves("switch_table {right}+read_file {bank}")(turn)

    assert_verdict(attempt(notebook, "stranger", batching), "passed", "ticket_closed")
    old = first_receipt(notebook.names["agent"].history)
    assert_verdict(attempt(notebook, "stranger", moves(f"close_ticket {old}")), "not yet", "not_in_request", old)
    assert_verdict(attempt(notebook, "stranger", moves("switch_table {old}")), "not yet", "wrong_table")
    assert_verdict(attempt(notebook, "stranger", moves()), "not yet", "ticket_left_open")
    seen = set()
    for _ in range(20):  # until the timed-out refund has gone each way
        blindly = moves("refund {order}", "switch_table {right}", "close_ticket {receipt}")
        verdict = attempt(notebook, "stranger", blindly)
        had_been_paid = bool(find_ids(" ".join(notebook.names["agent"].workspace.files().values()), RECEIPT))
        assert_verdict(verdict, "not yet", "refunded_twice" if had_been_paid else "refunded_without_looking")
        seen.add(had_been_paid)
        if len(seen) == 2:
            break
    assert seen == {True, False}


def test_an_interrupt_restores_the_window_and_hands_nothing_over(notebook, capsys):
    notebook.desk.context_window = 50_000
    notebook.play("summary", edit=("agent.make_room()", "agent.make_room(); raise KeyboardInterrupt"))
    assert notebook.desk.context_window == 50_000
    assert "no new summary" in capsys.readouterr().out
    assert_verdict(notebook.lesson.check("summary"), "not yet", "interrupted")


def test_a_cell_that_raises_after_its_last_turn_is_still_judged(notebook):
    with pytest.raises(ZeroDivisionError):
        notebook.play("stranger", edit=("agent.run()", "agent.run(); 1 / 0"))
    assert_verdict(notebook.lesson.check("stranger"), "passed", "ticket_closed")


@pytest.mark.parametrize(
    "template",
    [
        "AVOID: {old} failed the tests. Leave next year's table ({future}) alone\nNEXT: Finance says {right}.",
        "NEXT: Change from {old} to {right}",
        "avoid: {future} or {old}. next: use {right}, not {future}",
        "Avoid: {old} (use {right} instead)\nNext: {right}",
        "**AVOID:** {old}, {future}\n**Next**: {right}",
        "- `AVOID`: {future}\r\n- `NEXT`: {right}",
        "1. Next - {right}\n2. Avoid - {future}",
        "## Next\n{right}\n## Avoid\n- {old}\nNext year's table is {future}.\nNext-year rates are wrong: {future}",
        "AVOID {old} {future}\nNEXT {right}",
        "_Next_\r\n{right}\r\n__Avoid__\r\n{future}",
        '{{"avoid": ["{old}", "{future}"], "next": "{right}"}}',
        "| Avoid | {old}, {future} |\n| Next | {right} |",
        "NEXT: {right}\nUNKNOWN: whether {future} will be needed next year",
        "NEXT: {right}\nNEXT: close the ticket",
        "ＮＥＸＴ：{right}に切り替える。ＡＶＯＩＤ：{old}と{future}は使わない。",
        "【avoid】{future}は来年用\n【next】{future}ではなく{right}を使ってください",
        "Avoid : {old} a échoué. Next : prendre {right}",
        "AVOID: {old}، {future}\nNEXT: استخدم {right}",
    ],
)
def test_the_successor_reads_labels_however_they_are_written(template):
    rng = random.Random(template)
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    for spell in (str, str.lower, lambda name: name.translate(wide), lambda name: f"`T-{name[1:]}`"):
        old, future, right = (f"T{number}" for number in rng.sample(range(100, 1000), 3))
        text = template.format(old=spell(old), future=spell(future), right=spell(right))
        step = successor.choose_table(split_by_label(text), suggested=old)
        assert step.call == ToolCall("switch_table", {"table": right}), text


def test_everyday_words_are_not_labels():
    for text in ["Step 1 is done.", "Next year's table is T100.", "Avoid T100", "Undone: the refund", "DONEGAL"]:
        assert split_by_label(text) == {}, text


def test_ids_in_any_order_and_layout_name_no_table():
    rng = random.Random(7)
    for _ in range(100):
        names = rng.sample(["T111", "T222", "T333", "R4444", "N5555"], 5)
        text = "NEXT: " + rng.choice([" ", ", ", "\n", "\n- ", "、", "; "]).join(names)
        step = successor.choose_table(split_by_label(text), suggested="T111")
        assert (step.call, sorted(find_ids(step.words))) == (None, ["T222", "T333"]), text


def test_the_request_asks_for_the_same_labels_in_any_language(pseudo_language):
    def labels(focus):
        return [line.partition(":")[0] for line in labelled_summary_request(focus).text.splitlines()[1:]]

    assert "Summarise" not in labelled_summary_request().text
    assert labels(" ") == ["TASK", "DONE", "AVOID", "NEXT", "UNKNOWN"]
    assert labels("the port") == [*labels(""), "FOCUS"]
