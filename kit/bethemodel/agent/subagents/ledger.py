"""The tokens that a parent and its workers used.

Delegating keeps the parent's requests small, but the workers' reading is paid for too.
"""

from dataclasses import dataclass

from wcwidth import ljust, rjust, width

from bethemodel.agent.messages import Usage
from bethemodel.agent.subagents.worker import status_label
from bethemodel.i18n import ngettext, pgettext

_MIN_NAME_COLUMNS = 10


@dataclass(frozen=True)
class Account:
    """One agent's tokens, as the provider reported them."""

    name: str
    depth: int  # 0 for the parent
    status: str  # "" for the parent
    requests: tuple[Usage, ...]

    @property
    def input(self) -> int:
        """The tokens that the model read, in all of the requests."""
        return sum(request.input for request in self.requests)

    @property
    def output(self) -> int:
        """The tokens that the model wrote, in all of the replies."""
        return sum(request.output for request in self.requests)

    @property
    def total(self) -> int:
        """The input and the output together."""
        return self.input + self.output


@dataclass(frozen=True, repr=False)
class Ledger:
    """The accounts of a parent and all of its workers. It prints as a table."""

    parent: Account
    workers: tuple[Account, ...]

    @property
    def total(self) -> int:
        """The tokens of the parent and the workers together."""
        return self.parent.total + sum(worker.total for worker in self.workers)

    def __repr__(self) -> str:
        parent_name = pgettext("the agent that delegates", "parent")
        name_columns = max(_MIN_NAME_COLUMNS, width(parent_name), *(width(worker.name) for worker in self.workers))
        lines = [" " * name_columns + _format_headings()]
        lines.append(ljust(parent_name, name_columns) + _format_numbers(self.parent))
        for worker in self.workers:
            lines.append(f"{ljust(worker.name, name_columns)}{_format_numbers(worker)}  {status_label(worker.status)}")
        total = ngettext("Both sides: {count:,} token", "Both sides: {count:,} tokens", self.total)
        lines.append(total.format(count=self.total))
        return "\n".join(lines)


def _format_headings() -> str:
    return _align_cells(
        pgettext("a column of a team's ledger", "requests"),
        pgettext("a column of a team's ledger", "input"),
        pgettext("a column of a team's ledger", "output"),
    )


def _format_numbers(account: Account) -> str:
    return _align_cells(f"{len(account.requests):,}", f"{account.input:,}", f"{account.output:,}")


def _align_cells(requests: str, input_tokens: str, output_tokens: str) -> str:
    return rjust(requests, 9) + rjust(input_tokens, 9) + rjust(output_tokens, 8)
