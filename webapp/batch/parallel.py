"""Spreading recordings over the cores."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from classifier.progress import Progress
from webapp.cores import usable_cores

# How far the other cores may run ahead of a long recording, with their results kept waiting.
_AHEAD_PER_CORE = 16

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def in_parallel(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    *,
    advance: Callable[[float], None],
) -> Iterator[Iterator[Result]]:
    """Give each item's result, in the items' order. Leaving the block stops unfinished work.

    `advance` hears of each step forward, as a share of one item. Threads share one start-up and
    one model, and analysis releases the GIL for most of its time.
    """
    stopped = False

    def run(item: Item) -> Result:
        reported = 0.0

        def progress(done: float) -> None:
            nonlocal reported
            if stopped:
                raise CancelledError
            advance(done - reported)
            reported = done

        result = work(item, progress)
        progress(1)
        return result

    cores = usable_cores()
    pool = ThreadPoolExecutor(cores)
    try:
        yield _in_order((pool.submit(run, item) for item in items), ahead=cores * _AHEAD_PER_CORE)
    finally:
        stopped = True
        pool.shutdown(cancel_futures=True)


def _in_order(submissions: Iterator[Future[Result]], *, ahead: int) -> Iterator[Result]:
    pending = deque(islice(submissions, ahead))
    while pending:
        yield pending.popleft().result()
        pending.extend(islice(submissions, 1))
