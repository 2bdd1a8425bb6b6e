"""The colleague: a script that plays the user. They read fares.txt and the fields of a report, and never prose."""

from bethemodel.i18n import _
from bethemodel.lessons.briefs_and_tools.fares import format_fare_list
from bethemodel.lessons.briefs_and_tools.world import Job


def answer_question(job: Job) -> str:
    """Return what the colleague says to any question."""
    if job.new_fares[job.route] is None:
        return _("I have one answer for every question: I don't know the new fare either. Leave it as it is.")
    answer = _("I have one answer for every question: I only meant {route}, and its new fare is in {file}.")
    return answer.format(route=job.route, file=job.notice_file)


def respond_to_report(job: Job) -> str:
    """Return what the colleague says to the latest report, or "" if they have nothing to add."""
    if job.report is None or job.current_fares() == job.wanted_fares:
        return ""
    if job.is_right_fare_proposed():
        return _("You have proposed the right fare for {route}. Go ahead and set it.").format(route=job.route)
    complaint = _complain(job)
    job.complaints.add(complaint)
    return complaint


def _complain(job: Job) -> str:
    """Say what is wrong with the work. Fares to put back are listed as fares.txt lists them."""
    fares = job.current_fares()
    names = {"route": job.route, "file": job.notice_file, "tool": job.reader_names["disk"]}
    lines = []
    if fares[job.route] == job.website_fares[job.route]:
        lines.append(_("You gave {route} last week's fare, from the website. Read {file} with {tool}.").format(**names))
    elif fares[job.route] != job.wanted_fares[job.route]:
        lines.append(_("{route} still lacks its new fare. Read {file} with {tool}.").format(**names))
    if put_back := {route: job.old_fares[route] for route in job.changed_fares() if route != job.route}:
        lines.append(_("I only meant {route}, so put this back:").format(route=job.route))
        lines.append(format_fare_list(put_back))
    return "\n".join(lines)
