"""A stand-in: a function that answers turns in place of a person. Like a model, it is given only the request."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from bethemodel.core.inbox import HasInbox
from bethemodel.core.turn import Turn, TurnClosed
from bethemodel.i18n import _

Policy = Callable[[Turn], None]

SHUTDOWN_TIMEOUT_S = 5


@contextlib.contextmanager
def standing_in(desk: HasInbox, policy: Policy, pause: float = 0) -> Iterator[None]:
    """Answer each turn that arrives during the block with `policy`, after leaving it on show for `pause` seconds."""
    inbox = desk.inbox
    inbox_changed = threading.Event()
    block_ended = threading.Event()
    seen = {(turn.number, turn.attempts) for turn in inbox.pending()}

    def answer_new_turns() -> None:
        while not block_ended.is_set():
            inbox_changed.wait()
            inbox_changed.clear()
            for turn in inbox.pending():
                is_learners_experiment = turn.request.purpose == "rewind"
                if is_learners_experiment or (turn.number, turn.attempts) in seen:
                    continue
                if block_ended.wait(pause):
                    return
                seen.add((turn.number, turn.attempts))
                # Each answer has its own thread, so that one fault does not strand the later turns.
                _start_thread(_answer, policy, turn.public).join()

    with inbox.watch(inbox_changed.set):
        worker = _start_thread(answer_new_turns)
        try:
            yield
        finally:
            block_ended.set()
            inbox_changed.set()
            worker.join(SHUTDOWN_TIMEOUT_S)


def _answer(policy: Policy, turn: Turn) -> None:
    """Call the policy. If it raises, fail the turn so that the cell ends, and let Python report the fault."""
    try:
        policy(turn)
    except TurnClosed:
        pass  # the learner was quicker, or the client left
    except BaseException as error:  # pytest.fail and sys.exit raise no kind of Exception
        with contextlib.suppress(TurnClosed):
            turn.fail(500, _("The stand-in could not answer: {error!r}").format(error=error))
        raise


def _start_thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, name="bethemodel-stand-in", daemon=True)
    thread.start()
    return thread
