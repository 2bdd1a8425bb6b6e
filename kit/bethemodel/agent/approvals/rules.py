"""Rules that allow a command without asking: three kinds, each for one of three spans."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bethemodel.agent.approvals import prefixes, rule_file
from bethemodel.agent.workspace import Workspace

KINDS = ("exact", "prefix", "all")
SCOPES = ("session", "workspace", "always")


@dataclass(frozen=True)
class Rule:
    kind: str
    text: str = ""
    scope: str = "session"

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"A rule's kind is exact, prefix or all, not {self.kind!r}.")
        if self.scope not in SCOPES:
            raise ValueError(f"A rule's scope is session, workspace or always, not {self.scope!r}.")
        if not isinstance(self.text, str):
            raise TypeError(f"A rule's text is one string, such as 'git status', not {self.text!r}.")
        if self.kind == "all" and self.text:
            raise ValueError("A rule for all commands takes no text.")
        if self.kind == "exact" and not self.text.strip():
            raise ValueError("An exact rule needs the command.")
        if self.kind == "prefix" and not prefixes.is_prefix(self.text):
            raise ValueError(f"A prefix is plain words, such as 'git status', unlike {self.text!r}. Use an exact rule.")

    def __str__(self) -> str:
        return f"{self.scope} {self.kind} {self.text}".rstrip()

    def covers(self, command: str) -> bool:
        if self.kind == "prefix":
            return prefixes.covers(self.text, command)
        return self.kind == "all" or command == self.text


def parse_rule(line: str, command: str = "") -> Rule:
    """A rule as it is typed: `[scope] kind [text]`. An exact one with no text is for `command`."""
    scope, (kind, text) = "session", _first_word(line)
    if kind in SCOPES:
        scope, (kind, text) = kind, _first_word(text)
    return Rule(kind, text or (command if kind == "exact" else ""), scope)


def _first_word(line: str) -> tuple[str, str]:
    word, _, rest = line.strip().partition(" ")
    return word.lower(), rest.strip()


class Rules:
    """One session's view of the rules. Those that outlast it are kept in `folder`, and with no folder there are none.

    They are never kept in the project: then a clone could arrive with its own commands already approved.
    """

    def __init__(self, workspace: Workspace | None = None, folder: str | os.PathLike[str] | None = None) -> None:
        self._session: list[Rule] = []
        self._root = str(workspace.root) if workspace else None
        self._file = None if folder is None else Path(folder).expanduser().resolve() / rule_file.NAME
        if workspace and self._file:
            if workspace.root.is_relative_to(self._file.parent):
                raise ValueError("The rules need a folder of their own, which does not hold the workspace.")
            workspace.protected.append(self._file.parent)

    def __iter__(self) -> Iterator[Rule]:
        # The file is read each time, so a rule that is removed in one terminal ends in all of them.
        try:
            stored = [rule for rule, root in self._stored() if root in (None, self._root)]
        except ValueError:
            stored = []
        return iter([*self._session, *stored])

    def __repr__(self) -> str:
        lines = [f"{number}. {rule}" for number, rule in enumerate(self, 1)] or ["No rules."]
        return "\n".join(filter(None, [*lines, self.problem]))

    @property
    def scopes(self) -> tuple[str, ...]:
        """Those that a rule can have here."""
        return ("session",) if not self._file else SCOPES if self._root else ("session", "always")

    @property
    def problem(self) -> str:
        """Why the stored rules allow nothing, or "" if they can be read."""
        try:
            self._stored()
        except ValueError as error:
            return str(error)
        return ""

    def allowing(self, command: str) -> Rule | None:
        """The first rule that covers the command. Nothing is run, and nobody is asked."""
        return next((rule for rule in self if rule.covers(command)), None)

    def add(self, kind: str, text: str = "", scope: str = "session") -> Rule:
        rule = Rule(kind, text, scope)
        if scope not in self.scopes:
            raise ValueError(f"A rule for {scope!r} needs somewhere to be kept: use Rules(workspace, folder).")
        self._change(rule, wanted=True)
        return rule

    def remove(self, rule: Rule) -> None:
        if rule not in list(self):
            raise ValueError(self.problem or f"There is no rule {rule!r}. list(rules) gives those that there are.")
        self._change(rule, wanted=False)

    def _change(self, rule: Rule, *, wanted: bool) -> None:
        if rule.scope == "session" or not self._file:
            self._session = [old for old in self._session if old != rule] + [rule] * wanted
            return
        entry = rule, (self._root if rule.scope == "workspace" else None)
        with rule_file.lock(self._file):
            kept = [old for old in self._stored() if old != entry] + [entry] * wanted
            rule_file.write(self._file, [(it.kind, it.text, root) for it, root in kept])

    def _stored(self) -> list[tuple[Rule, str | None]]:
        if not self._file:
            return []
        try:
            rows = rule_file.read(self._file)
            return [(Rule(kind, text, "always" if root is None else "workspace"), root) for kind, text, root in rows]
        except ValueError as error:
            raise ValueError(f"No stored rule is in use. {self._file} was left as it is. {error}") from None
