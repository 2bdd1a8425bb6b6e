"""The colleague: a script that plays the user. They know what the job was meant to be, and look only at fares.txt."""

from bethemodel.i18n import _
from bethemodel.lessons.briefs_and_tools.fares import format_fare
from bethemodel.lessons.briefs_and_tools.world import Job


def answer_question(job: Job) -> str:
    """Return what the colleague says to any question."""
    if job.new_fares[job.route] is None:
        return _("I don't know either. Leave it as it is.")
    return _("I only meant {route}. Its new fare is in {file}.").format(route=job.route, file=job.notice_file)


def complain(job: Job) -> str:
    """Return what the colleague says on seeing fares.txt, or "" if it is what they wanted."""
    fares = job.current_fares()
    if fares == job.wanted_fares:
        return ""
    if fares == job.old_fares:  # the model may only have asked a question, so the right reader is not given away
        return " ".join([_("Nothing has changed yet."), answer_question(job)])
    sentences = [_("No, I only meant {route}.").format(route=job.route)]
    for route, old_fare in job.old_fares.items():
        if route != job.route and fares[route] != old_fare:
            sentences.append(order_to_put_back(route, old_fare))
    if fares[job.route] != job.wanted_fares[job.route]:
        if fares[job.route] == job.website_fares[job.route]:
            mistake = _("You gave {route} last week's fare, from the website.")
        else:
            mistake = _("{route} still lacks the fare in {file}.")
        sentences.append(mistake.format(route=job.route, file=job.notice_file))
        sentences.append(order_to_use(job.reader_names["disk"]))
    return " ".join(sentences)


def order_to_put_back(route: str, fare: float) -> str:
    """Return the sentence that asks for a change to be undone."""
    return _("Put {route} back to {fare}.").format(route=route, fare=format_fare(fare))


def order_to_use(tool: str) -> str:
    """Return the sentence that names the right reader."""
    return _("Use {tool}.").format(tool=tool)
