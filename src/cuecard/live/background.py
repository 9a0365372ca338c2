"""Work that may block, kept off the one thread that drives the cards."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

Soon = Callable[[Callable[[], object]], object]
"""A host's way to have a job run on its own thread, when asked from any other."""


def in_background(job: Callable[[], T], soon: Soon | None) -> Future[T]:
    """The job's outcome, which arrives on the host's thread. Without `soon`, the job runs here and now."""
    outcome: Future[T] = Future()

    def work(hand_back: Soon) -> None:
        try:
            arrive = partial(outcome.set_result, job())
        except Exception as error:
            arrive = partial(outcome.set_exception, error)
        hand_back(arrive)

    if soon is None:
        work(lambda arrive: arrive())
    else:
        threading.Thread(target=work, args=(soon,), daemon=True).start()
    return outcome


def then(first: Future[T], step: Callable[[T], U | Future[U]]) -> Future[U]:
    """The outcome of `step` on the result of `first`. An exception in either is passed on."""
    outcome: Future[U] = Future()
    outcome.set_running_or_notify_cancel()

    def arrive(produce: Callable[[], U | Future[U]]) -> None:
        try:
            result = produce()
        except Exception as error:
            return outcome.set_exception(error)
        if isinstance(result, Future):
            return result.add_done_callback(lambda later: arrive(later.result))
        return outcome.set_result(result)

    first.add_done_callback(lambda done: arrive(lambda: step(done.result())))
    return outcome
