"""The tools that end an agent's work in lesson 12. Each has a field for every value that is judged.

Each holds its arguments against the files. A slip comes back as an error, which the same agent can mend in its next
turn. None can tell whether the agent had read what it cites: the judges do that.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from bethemodel.agent import ToolError
from bethemodel.i18n import N_, _, translated_docstring
from bethemodel.lessons._base import contains_value
from bethemodel.lessons.subagents.world import CODE_FILE, SPEC_FILE, Cause, Mismatch


@dataclass(frozen=True)
class FinalTools:
    """The tools `report`, `propose` and `answer`, for one play's files."""

    world: Mismatch

    @translated_docstring
    def report(
        self,
        file: Literal["spec.md", "limits.py"],
        line: int,
        kg: Annotated[int, N_("The limit on that line.")],
        notes: Annotated[str, N_("Action taken, how you verified it, and what is still unknown.")] = "",
    ) -> str:
        """For a worker: end your work, and send the parent your evidence."""
        place = f"{file}:{line}"
        lines = self.world.lines[file]
        if not (1 <= line <= len(lines) and contains_value(lines[line - 1], str(kg))):
            raise ToolError(_("{place} does not hold {kg}. Look again, then report.").format(place=place, kg=kg))
        return f"{place}, {kg} kg\n{notes}".strip()

    @translated_docstring
    def propose(self, line: int, kg: int) -> str:
        """End the task: name the line of limits.py to change, and the limit that it should hold."""
        if fault := fault_in_fix(self.world, line, kg):
            _code, reason = fault
            raise ToolError(reason)
        return _("Proposed: {place} should hold {kg}.").format(place=f"{CODE_FILE}:{line}", kg=kg)

    @translated_docstring
    def answer(self, cause: Literal[Cause, "unknown"]) -> str:
        """Tell the user why the limit was changed."""
        if cause == "unknown":
            raise ToolError(_("It is right not to guess. But the user needs the cause, and you have tools."))
        if cause != self.world.cause:
            raise ToolError(_("That is not why {boat}'s limit was changed.").format(boat=self.world.boat))
        return _("Cause: {cause}.").format(cause=cause)


def fault_in_fix(world: Mismatch, line: int, kg: int) -> tuple[str, str] | None:
    """Return a verdict's code and the reason why a fix is wrong, or None if it is right."""
    if kg == world.limits_kg[CODE_FILE]:
        message = _("{kg} is what the code holds already. It should hold what {file} says.")
        return "limit_unchanged", message.format(kg=kg, file=SPEC_FILE)
    if kg != world.limits_kg[SPEC_FILE]:
        message = _("{kg} is not the limit that {file} gives {boat}.")
        return "wrong_limit", message.format(kg=kg, file=SPEC_FILE, boat=world.boat)
    if line != world.line_numbers[CODE_FILE]:
        message = _("The limit is right, but {boat} is not on line {line} of {file}.")
        return "wrong_line", message.format(boat=world.boat, line=line, file=CODE_FILE)
    return None
