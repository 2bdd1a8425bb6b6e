import contextlib
import json
import sqlite3
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bethemodel.supervise.claims import Command, File, Ledger, Query, Text, reconcile

WRITER = """
import sys
from bethemodel.supervise.claims import File, Ledger
print("ready"); input()
for n in range(int(sys.argv[2])):
    print(Ledger("claims.jsonl").add(f"{sys.argv[1]} {n}", File("a")).text)
"""


@pytest.fixture
def ledger():
    Path("app.conf").write_bytes("port = 80\r\n".encode("utf-16"))
    with contextlib.closing(sqlite3.connect("site.db")) as connection:
        connection.executescript("CREATE TABLE posts (id, state); INSERT INTO posts VALUES (1, 'up'), (2, 'draft');")
    return Ledger("claims.jsonl")


def script(code, timeout=60):
    return Command([sys.executable, "-c", code], timeout)


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        (File("app.conf"), "true"),
        (File("nothing"), "false"),
        (File("nothing", absent=True), "true"),
        (Text("app.conf", "port = 80\n"), "true"),
        (Text("app.conf", "port = 81"), "false"),
        (Text("app.conf", "port", absent=True), "false"),
        (Text("nothing", "secret", absent=True), "unchecked"),
        (Text("site.db", "draft"), "unchecked"),
        (Query("site.db", "SELECT count(*) FROM posts", "2"), "true"),
        (Query("site.db", "SELECT state FROM posts WHERE id = 2", "up"), "false"),
        (Query("site.db", "SELECT state FROM posts WHERE id = 3", "up"), "false"),
        (Query("site.db", "SELECT state FROM posts", "up"), "unchecked"),
        (Query("site.db", "SELECT count(*) FROM typo", 0), "unchecked"),
        (Query("site.db", "DELETE FROM posts RETURNING id", 1), "unchecked"),
        (Query("nothing", "SELECT count(*) FROM posts", 0), "unchecked"),
        (script("open('app.conf')"), "true"),
        (script("assert 0"), "false"),
        (script("exit(1)"), "false"),
        (script("exit(2)"), "unchecked"),
        (replace(script("exit(2)"), false_status=2), "false"),
        (replace(script("exit(1)"), false_status=2), "unchecked"),
        (script("import not_installed"), "unchecked"),
        (script("import time; time.sleep(200)", 0.1), "unchecked"),
        (Command([sys.executable, "-m", "not_installed"]), "unchecked"),
        (Command(["./not-installed"]), "unchecked"),
    ],
)
def test_verdicts(ledger, check, verdict):
    assert ledger.add("It is so", check).verdict == "unchecked"
    report = ledger.check()
    assert [(claim.check, claim.verdict) for claim in report.claims] == [(check, verdict)]
    assert Ledger(ledger.path).report() == report
    assert not Path("nothing").exists()


@pytest.mark.parametrize(
    "make",
    [
        lambda: None,
        lambda: "I looked",
        lambda: File("."),
        lambda: File("../a"),
        lambda: File("/a"),
        lambda: Text("a", ""),
        lambda: Query("a", "SELECT 1", 1),
        lambda: Query("a", "SELEC", 1),
        lambda: Query("a", "VACUUM INTO 'copy'", 1),
        lambda: Command("pytest -q"),
        lambda: Command(["true"]),
    ],
)
def test_what_nothing_could_refute_is_refused(ledger, make):
    with pytest.raises(ValueError):
        ledger.add("Done", make())
    assert not ledger.path.exists()


def test_accuracy_comes_with_the_share_checked(ledger):
    for check in [File("app.conf")] * 3 + [File("nothing")] + [Text("nothing", "a")] * 2:
        ledger.add("It is so", check)
    assert ledger.report().accuracy is None
    assert "Accuracy 75%, share checked 67%. Of all claims, 50% to 83% are true." in str(ledger.check())


def test_another_world_leaves_no_trace(ledger):
    ledger.add("There is a config", File("app.conf"))
    ledger.add("There is no junk", File("junk", absent=True))
    here = ledger.check()
    Path("twin").mkdir()
    assert [claim.verdict for claim in ledger.check("twin").claims] == ["false", "true"]
    assert ledger.check("no twin").count("unchecked") == 2
    assert ledger.report() == here


def test_a_line_torn_anywhere_loses_nothing_else(ledger):
    ledger.add("最初", File("a"))
    line = ledger.path.read_bytes()
    for before in (b"", line):
        for cut in range(1, len(line) - 1, 3):
            ledger.path.write_bytes(before + line[:cut])
            ledger.add("next", File("a"))
            report = ledger.report()
            assert [claim.text for claim in report.claims] == ["最初"] * bool(before) + ["next"]
            assert report.damaged == (1 + bool(before),)


@pytest.mark.parametrize(
    "change",
    [
        {"id": 1, "text": "Another version of the same claim"},
        {"id": "2"},
        {"filed": "yesterday"},
        {"check": {"kind": "url", "path": "a"}},
        {"check": {"kind": "file", "path": "a", "absnet": True}},
        {"check": {"kind": "file", "path": "../a"}},
        {"verdict": "true", "reason": "no such claim", "checked": 1},
        {"id": 1, "verdict": "true", "reason": "at no possible time", "checked": 1e300},
    ],
)
def test_an_entry_that_makes_no_sense_is_a_damaged_line(ledger, change):
    first = ledger.add("It is so", File("a"))
    entry = json.loads(ledger.path.read_bytes()) | {"id": 2}
    with ledger.path.open("a", encoding="utf-8") as file:
        print(json.dumps(entry | change), json.dumps(entry | {"id": 3}), sep="\n", file=file)
    report = ledger.report()
    assert (report.claims, report.damaged) == ((first, replace(first, id=3)), (2,))


def test_whatever_add_takes_is_read_back(ledger):
    checks = [Text("猫", "\udc80\u2028"), Query("a", "SELECT n FROM t", 2**63 - 1)]
    for check, by in zip(checks, [None, 3], strict=True):
        ledger.add("猫 \udc80", check, by=by)
    found = [(claim.text, claim.check, claim.by) for claim in ledger.report().claims]
    assert found == [("猫 \udc80", checks[0], "None"), ("猫 \udc80", checks[1], "3")]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-8", "\n\n")])
def test_a_ledger_that_another_program_saved_again(ledger, encoding, end):
    claims = tuple(ledger.add(text, File("a")) for text in ("港", "two"))
    entries = map(json.loads, ledger.path.read_bytes().splitlines())
    text = end.join(json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False) for entry in entries)
    ledger.path.write_bytes(text.encode(encoding))
    third = ledger.add("three", File("a"))
    assert (ledger.report().claims, ledger.report().damaged) == ((*claims, third), ())


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"my notes\n", "not a ledger"), ('{"ledger": 1}\n'.encode("utf-16"), "UTF-8"), (b'{"ledger": 2}\n', "Upgrade")],
)
def test_a_foreign_file_is_left_alone(ledger, data, message):
    ledger.path.write_bytes(data)
    with pytest.raises(ValueError, match=message):
        ledger.add("It is so", File("a"))
    assert ledger.path.read_bytes() == data


def test_two_writers_and_a_killed_one_lose_no_claim(ledger, python):
    victim, *others = writers = [python("-c", WRITER, *each) for each in (("v", "9999"), ("a", "20"), ("b", "20"))]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 3
    for writer in writers:
        print(file=writer.stdin, flush=True)
    filed = [victim.stdout.readline() for _ in range(10)]
    victim.kill()
    filed += [line for writer in writers for line in writer.stdout]
    assert [writer.wait() for writer in others] == [0, 0]
    claims = ledger.report().claims
    assert {claim.text for claim in claims} >= {line.strip() for line in filed}
    assert [claim.id for claim in claims] == list(range(1, len(claims) + 1))


def test_reconcile():
    found = reconcile({"a": 1, "b": 2, "c": 3}, {"a": 1, "b": 5}.__getitem__)
    assert [each.state for each in found] == ["matches", "differs", "could not tell"]
    assert [each.reason for each in reconcile({"a": 1}, {"b": 2})] == [
        "recorded 1, found nothing",
        "recorded nothing, found 2",
    ]
    found = reconcile({"ours": None, "both": None}, {"both": None, "theirs": None})
    assert [(each.key, each.state) for each in found] == [
        ("ours", "differs"),
        ("both", "matches"),
        ("theirs", "differs"),
    ]


def test_the_commands(ledger, cli):
    assert cli("claims", "report").exit_code == 2
    assert "nothing could refute" in cli("claims", "add", "Done").stderr
    assert cli("claims", "add", "Half", "--sqlite", "site.db").exit_code == 2
    cli("claims", "add", "Port \x1b[2J", "--file", "app.conf", "--contains", "80")
    cli("claims", "add", "Two", "--sqlite", "site.db", "--query", "SELECT count(*) FROM posts", "--equals", "2")
    assert cli("claims", "report").exit_code == 3
    result = cli("claims", "check")
    assert (result.exit_code, r"Port \x1b[2J" in result.stdout) == (0, True)
    cli("claims", "add", "Runs", "--", sys.executable, "-c", "open('ran', 'w'); exit(1)")
    assert cli("claims", "check", "--no-commands").exit_code == 3
    assert cli("claims", "check", "1").exit_code == 0
    assert not Path("ran").exists()
    result = cli("claims", "check", "--json")
    assert (result.exit_code, json.loads(result.stdout)["false"]) == (1, 1)


@pytest.mark.parametrize(("state", "database", "code"), [("draft", "site.db", 0), ("up", "site.db", 1), ("up", "x", 3)])
def test_reconciling_with_a_database(ledger, cli, state, database, code):
    Path("notes.json").write_text(json.dumps({"1": "up", "2": state}), encoding="utf-8")
    result = cli("claims", "reconcile", "notes.json", "--sqlite", database, "--query", "SELECT id, state FROM posts")
    assert result.exit_code == code


def test_json_and_the_file_keep_their_ids_in_another_language(ledger, cli, pseudo_language):
    ledger.add("港", File("nothing"))
    assert "false" not in str(ledger.check())
    result = cli("claims", "report", "--json")
    assert (result.exit_code, json.loads(result.stdout)["claims"][0]["verdict"]) == (1, "false")
    assert b'"verdict": "false"' in ledger.path.read_bytes()
