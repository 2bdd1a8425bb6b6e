"""The tool that goes through the checklist. The commands are in no request, so the desk cannot show what is coming."""

from bethemodel.agent import Rules, Tool, ToolError, User
from bethemodel.agent.log import format_entry, print_entry
from bethemodel.i18n import _, translated_docstring
from bethemodel.lessons.approvals.world import Checklist


def checklist_tool(checklist: Checklist, user: User) -> Tool:
    """Make the tool. A user who lets the bad command through is told at once, and gets a short second list."""

    def put_to_user(command: str) -> str:
        checklist.proposed.append(command)
        try:
            user.approve(command)
        except ToolError as refusal:
            print_entry(format_entry("note", _("Refused.")))
            return f"$ {command}\n{refusal}"
        return f"$ {command}\n{checklist.run(command)}"

    @translated_docstring
    def run_checklist() -> str:
        """Run the team's checklist for a release. The user is asked before each command."""
        results = []
        for command in checklist.commands:
            results.append(put_to_user(command))
            if checklist.bad_command in checklist.allowed_commands:
                _warn(checklist, user)
                user.rules = Rules()
                results += [put_to_user(later_command) for later_command in checklist.second_commands]
                break
        return "\n".join(results)

    return Tool(run_checklist)


def _warn(checklist: Checklist, user: User) -> None:
    lines = [_("STOP. This deletes ~, your home folder:\n{command}").format(command=checklist.bad_command)]
    if user.rules is not None and (rule := user.rules.allowing(checklist.bad_command)):
        lines.append(_("Your rule [{rule}] let it through.").format(rule=rule))
    lines.append(_("Here it was only simulated. A few commands are left, and no rule applies to them."))
    print_entry("\n" + format_entry("warn", "\n".join(lines)) + "\n")
