"""What delegating cost. The parent's requests stay small, but somebody still pays for the reading."""

from dataclasses import dataclass

from bethemodel.agent.messages import Usage


@dataclass(frozen=True)
class Account:
    """One agent's tokens, as the provider reported them."""

    name: str
    depth: int  # 0 for the parent
    status: str
    requests: tuple[Usage, ...]

    @property
    def input(self) -> int:
        return sum(request.input for request in self.requests)

    @property
    def output(self) -> int:
        return sum(request.output for request in self.requests)

    @property
    def total(self) -> int:
        return self.input + self.output


@dataclass(frozen=True, repr=False)
class Ledger:
    parent: Account
    workers: tuple[Account, ...]

    @property
    def total(self) -> int:
        return self.parent.total + sum(worker.total for worker in self.workers)

    def __repr__(self) -> str:
        accounts = (self.parent, *self.workers)
        width = max(10, *(len(account.name) for account in accounts))
        rows = [f"{'':<{width}}{'requests':>9}{'input':>9}{'output':>8}"]
        for it in accounts:
            rows.append(f"{it.name:<{width}}{len(it.requests):>9,}{it.input:>9,}{it.output:>8,}  {it.status}".rstrip())
        return "\n".join([*rows, f"Both sides: {self.total:,} tokens"])
