from bethemodel.lessons._base import given_text
from bethemodel.lessons.the_bill.world import LOG_FILES, counts_in
from tests.lessons.wordings.question import Question


def has_every_log(turn):
    return len(counts_in(given_text(turn))) == len(LOG_FILES)


QUESTIONS = {
    "serial": Question(exercise="serial", at=has_every_log, note="Your reply once all three logs have been read."),
    "stamped": Question(exercise="stamped", at=has_every_log, note="Your reply once all three logs have been read."),
}
