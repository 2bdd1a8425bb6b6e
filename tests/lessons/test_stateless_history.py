import random
import re

import pytest

from bethemodel.core.turn import internal
from bethemodel.lessons.stateless_history import world
from bethemodel.lessons.stateless_history.stand_ins import read_the_fee, read_the_name
from tests.lessons.harness import SEEDS, Notebook, outcome


@pytest.fixture(params=SEEDS)
def notebook(request, desk, monkeypatch):
    notebook = Notebook("04_stateless_history", desk, request.param, monkeypatch)
    notebook.run("def send")
    return notebook


def attempt(notebook, name, policy=None, **options):
    notebook.play(name, policy, **options)
    return notebook.lesson.check(name)


def saying(*replies):
    rest = list(replies)
    return lambda turn: turn.reply(rest.pop(0) if len(rest) > 1 else rest[0])


def replies(notebook, name):
    return [internal(turn).outcome.text for turn in notebook.lesson.turns(name)]


def pet(turn):
    return re.search(r"my (\w+)", turn.request.items[-1].text)[1]


def named(notebook, *names):
    outcome(attempt(notebook, "names", saying(*names)), "passed")
    return dict(zip(notebook.lesson.pets, names, strict=True))


def test_nothing(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(notebook.lesson.check(name), "not tried")
        outcome(notebook.lesson.picture(name), "not tried")


def test_the_reference(notebook):
    for name in notebook.lesson.EXERCISES:
        outcome(attempt(notebook, name), "passed")
    picture = notebook.lesson.picture().description
    assert (picture.count("(sent again)"), picture.count("(never said)"), picture.count("(new)")) == (3, 1, 6)
    assert notebook.lesson.picture("chain").description.count("(filled in by the server)") == 2


def test_mistakes_in_naming(notebook):
    outcome(attempt(notebook, "names", saying("Rex", "Bo", "rex!")), "not yet", "share a name")
    outcome(attempt(notebook, "names", saying("Rex", "OK", "Bo")), "not yet", "everyday word")


def test_memory_is_right_once_and_then_caught_twice(notebook):
    memory = named(notebook, "Rex", "Bo", "Fluff")
    verdict = attempt(notebook, "recall", lambda turn: turn.reply(memory[pet(turn)].lower()))
    for says in ("1 of 3", "your earlier reply reads", "the question and nothing else"):
        outcome(verdict, "not yet", says)
    assert f"The {pet(notebook.lesson.turns('recall')[0])}:" not in verdict.message


def test_names_and_answers_in_other_words(notebook):
    def chatty(turn):
        said = [item.text for item in turn.request.items if item.role == "assistant"]
        turn.reply(f"I think it was {said[0].split()[-1].upper()}" if said else "Sorry, I don't know. How about Zed?")

    named(notebook, "How about Rex?", "i think you should call it bo", "タマ")
    outcome(attempt(notebook, "recall", chatty), "passed", "cannot tell an admission")
    assert "タマ" in notebook.lesson.picture().description


def test_mistakes_in_recall(notebook):
    def unless_lost(text):
        return lambda turn: read_the_name(turn) if len(turn.request.items) > 1 else turn.reply(text(turn))

    memory = named(notebook, "Rex", "Bo", "Fluff")
    neighbour = unless_lost(lambda turn: next(name for other, name in memory.items() if other != pet(turn)))
    outcome(attempt(notebook, "recall", neighbour), "not yet", "another chat")
    outcome(attempt(notebook, "recall", unless_lost(lambda turn: "")), "not yet", "no words")
    outcome(attempt(notebook, "recall", saying("I cannot tell.")), "not yet", "held the name")
    outcome(attempt(notebook, "recall", saying(f"Rex Bo Fluff {world._NAMES}")), "not yet", "0 of 3")
    outcome(attempt(notebook, "recall", edit=("send(messages", "send([]")), "not yet", "changed a chat's past")
    outcome(attempt(notebook, "recall", edit=("morning()", "morning()[:2]")), "not yet", "got no answer")


def test_answers_from_another_try_pass_nothing(notebook):
    notebook.play("names")
    for name in ("recall", "wires", "chain"):
        outcome(attempt(notebook, name), "passed")
        outcome(attempt(notebook, name, saying(*replies(notebook, name))), "not yet", "not in th")


def test_recall_without_naming_gets_a_strangers_past(notebook):
    outcome(attempt(notebook, "recall"), "passed")
    notebook.play("names")
    outcome(notebook.lesson.check("recall"), "not tried")


def test_wires(notebook):
    def remembering(turn):
        turn.reply(notebook.lesson.chat[1]["content"])

    without_rules = ("instructions=lesson.rules,", "")
    outcome(attempt(notebook, "wires", edit=without_rules), "not yet", "lost `lesson.rules`")
    outcome(attempt(notebook, "wires", edit=("input=chat,", "input=[system, *chat], store=False,")), "passed")
    outcome(attempt(notebook, "wires", solved=False), "not yet", "earlier messages. Send all")
    outcome(attempt(notebook, "wires", remembering, solved=False), "not yet", "from memory")
    outcome(attempt(notebook, "wires", edit=("input=chat,", "input=chat[1:],")), "not yet", "different messages")
    outcome(attempt(notebook, "wires", saying("No idea")), "not yet", "click Earlier messages")
    outcome(attempt(notebook, "wires", saying(world._NAMES)), "not yet", "not in the")
    outcome(attempt(notebook, "wires", edit=("    new = ", "    raise KeyboardInterrupt\n    new = ")), "not yet")


def test_chain(notebook):
    def remembering(turn):
        turn.reply(re.findall(r"\d+", notebook.lesson.rules)["dog?" in turn.text()])

    outcome(attempt(notebook, "chain", remembering, solved=False), "not yet", "from memory")
    outcome(attempt(notebook, "chain", read_the_fee, solved=False), "not yet", "no list of fees")
    assert "Instructions were in 1 of 2" in notebook.lesson.picture("chain").description
    outcome(attempt(notebook, "chain", saying("Not much")), "not yet", "in digits")
    outcome(attempt(notebook, "chain", saying(" ".join(map(str, range(100))))), "not yet", "not in that request")
    outcome(attempt(notebook, "chain", edit=("previous_response_id=first.id,", "")), "not yet", "must name the first")
    as_a_stored_message = (
        'instructions=lesson.rules,\n        input="Hello! How much is it to adopt a cat?"',
        'input=[{"role": "developer", "content": lesson.rules}, {"role": "user", "content": "A cat?"}]',
    )
    outcome(attempt(notebook, "chain", solved=False, edit=as_a_stored_message), "passed")


@pytest.mark.parametrize("seed", SEEDS)
def test_every_morning_has_each_fate_and_a_forgery_that_differs(seed):
    shelter = world.Shelter(random.Random(seed))
    given = dict(zip(shelter.pets, ("Kazoo", "turnip", "Rex"), strict=True))
    for _ in range(100):
        visits = {visit.fate: visit for visit in shelter.morning(given)}
        assert visits["lost"].messages == []
        assert visits["kept"].messages[1]["content"] == given[visits["kept"].pet]
        assert visits["edited"].messages[1]["content"].lower() not in ("kazoo", "turnip", "rex")
