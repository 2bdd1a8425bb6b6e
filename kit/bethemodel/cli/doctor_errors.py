"""How a check of `bethemodel doctor` says that it has failed."""


class CheckFailed(Exception):
    """A check found a problem, which is a whole sentence for the user. `fix` is what they can do, if that is known."""

    def __init__(self, problem: str, fix: str | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
