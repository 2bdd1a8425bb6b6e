"""The words that a person is shown for each verdict and state. Programs, files and JSON use the ids."""

from bethemodel.i18n import pgettext


def job_verdict_label(verdict: str) -> str:
    """Return the label for the watchdog's verdict on a job."""
    labels = {
        "working": pgettext("a job", "working"),
        "starting": pgettext("a job", "starting"),
        "stalled": pgettext("a job", "stalled"),
        "finished": pgettext("a job", "finished"),
        "crashed": pgettext("a job", "crashed"),
        "unknown": pgettext("a job", "unknown"),
    }
    return labels[verdict]


def process_state_label(state: str) -> str:
    """Return the label for the state of a job's process."""
    labels = {
        "alive": pgettext("a job's process", "alive"),
        "exited": pgettext("a job's process", "exited"),
        "unknown": pgettext("a job's process", "unknown"),
    }
    return labels[state]


def progress_state_label(state: str) -> str:
    """Return the label for the state of a job's progress."""
    labels = {
        "fresh": pgettext("a job's progress", "fresh"),
        "stale": pgettext("a job's progress", "stale"),
        "unreadable": pgettext("a job's progress", "unreadable"),
    }
    return labels[state]


def claim_verdict_label(verdict: str) -> str:
    """Return the label for the verdict on a claim."""
    labels = {
        "true": pgettext("a claim", "true"),
        "false": pgettext("a claim", "false"),
        "unchecked": pgettext("a claim", "unchecked"),
    }
    return labels[verdict]


def comparison_state_label(state: str) -> str:
    """Return the label for the outcome of comparing a record with reality."""
    labels = {
        "matches": pgettext("a record compared with reality", "matches"),
        "differs": pgettext("a record compared with reality", "differs"),
        "could not tell": pgettext("a record compared with reality", "could not tell"),
    }
    return labels[state]
