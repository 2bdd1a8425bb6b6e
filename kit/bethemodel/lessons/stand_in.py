"""A stand-in answers in place of a person. Like a model, it is given the request and nothing else."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from bethemodel.api import Desk
from bethemodel.core.turn import Turn, TurnClosed

Policy = Callable[[Turn], None]


@contextlib.contextmanager
def standing_in(desk: Desk, policy: Policy, pause: float = 0) -> Iterator[None]:
    """Answer each turn that arrives during the block with `policy`, after leaving it on show for `pause` seconds."""
    inbox, changed, done = desk._inbox, threading.Event(), threading.Event()
    seen = {(turn.number, turn.attempts) for turn in inbox.pending()}

    def answer(turn: Turn) -> None:
        try:
            with contextlib.suppress(TurnClosed):  # the learner was quicker, or the client left
                policy(turn)
        except Exception as error:
            # Fail the turn so that the cell ends, then let Python report the fault.
            with contextlib.suppress(TurnClosed):
                turn.fail(500, f"The stand-in could not answer: {error!r}")
            raise

    def work() -> None:
        while changed.wait() and not done.is_set():
            changed.clear()
            for turn in inbox.pending():
                if turn.request.purpose == "rewind":  # the learner's own experiment
                    continue
                if (turn.number, turn.attempts) not in seen and not done.wait(pause):
                    seen.add((turn.number, turn.attempts))
                    answerer = threading.Thread(target=answer, args=(turn,), name="bethemodel-stand-in", daemon=True)
                    answerer.start()  # in its own thread, so that one fault does not strand later turns
                    answerer.join()
            if done.is_set():
                return

    worker = threading.Thread(target=work, name="bethemodel-stand-in", daemon=True)
    with inbox.watch(changed.set):
        worker.start()
        try:
            yield
        finally:
            done.set()
            changed.set()
            worker.join(5)
