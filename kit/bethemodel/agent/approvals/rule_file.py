"""The file of stored rules. docs/approvals.md describes it."""

import json
from pathlib import Path

from filelock import BaseFileLock, FileLock

from bethemodel._system import home, text_files
from bethemodel._system.files import write_atomically

NAME, VERSION = "rules.json", 1
_CURE = "Mend the file, or delete it."

Row = tuple[str, str, str | None]  # a rule's kind, its text, and its workspace's root, or None for everywhere


def users_folder() -> Path:
    """Where `bethemodel agent` keeps the user's real rules."""
    return home.private_folder() / "approvals"


def lock(file: Path) -> BaseFileLock:
    """Hold it from reading to writing, or two agents that add a rule at once would lose one."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(file.with_suffix(".lock"))


def write(file: Path, rows: list[Row]) -> None:
    rules = [{"kind": kind, "text": text, "workspace": root} for kind, text, root in rows]
    write_atomically(file, json.dumps({"version": VERSION, "rules": rules}, indent=2) + "\n")


def read(file: Path) -> list[Row]:
    """All of the rules, or ValueError. What is left of a damaged file is not what the user agreed to."""
    try:
        stored = json.loads(text_files.read_text(file))
    except FileNotFoundError:
        return []
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"It cannot be read ({error}). {_CURE}") from None
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise ValueError(f"It is version {version}, and this release reads {VERSION}. Upgrade bethemodel.")
        case {"version": 1, "rules": list(rules)}:
            return [_row(rule, number) for number, rule in enumerate(rules, 1)]
    raise ValueError(f"It lacks its version or its list of rules. {_CURE}")


def _row(rule: object, number: int) -> Row:
    match rule:
        # A field that is not understood might have been meant to narrow the rule.
        case {"kind": str(kind), "text": str(text), "workspace": str() | None as root, **others} if not others:
            return kind, text, root
    raise ValueError(f"Rule {number} should have a kind, a text and a workspace, and nothing else. {_CURE}")
