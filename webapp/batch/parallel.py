"""Spreading recordings over the cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from classifier.errors import CallboxError
from classifier.progress import Progress
from webapp.cores import usable_cores

# How far the other cores may run ahead of a long recording, with their results kept waiting.
_AHEAD_PER_CORE = 16
_MOST_WORKERS = 60  # Windows can wait for no more.
_POLL_S = 0.2

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Shared:
    work: Callable[[Any, Progress], Any]
    done: Any
    """A number in shared memory: the items finished, with the shares of those under way."""
    stopped: Any


_shared: _Shared  # Set in each worker.


@contextmanager
def in_parallel(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    *,
    advance: Callable[[float], None],
) -> Iterator[Iterator[Result]]:
    """Give each item's result, in the items' order. Leaving the block stops unfinished work.

    `advance` hears of each step forward, as a share of one item. The workers are processes:
    threads spend a seventh more CPU, and a third more time, in passing the GIL between them.
    """
    # Forking saves each worker's start-up, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    shared = _Shared(work, context.Value("d"), context.RawValue("b"))
    workers = min(usable_cores(), len(items), _MOST_WORKERS)
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker, initargs=(shared,))

    def in_order() -> Iterator[Result]:
        submissions: Iterator[Future[Result]] = (pool.submit(_run, item) for item in items)
        pending = deque(islice(submissions, workers * _AHEAD_PER_CORE))
        reported = 0.0
        while pending:
            finished, _ = wait([pending[0]], _POLL_S)
            done = shared.done.get_obj().value  # Without the lock, which a killed worker may hold.
            advance(done - reported)
            reported = done
            if finished:
                yield pending.popleft().result()
                pending.extend(islice(submissions, 1))

    try:
        yield in_order()
    except BrokenProcessPool as error:
        raise CallboxError("A worker was killed. It may have run out of memory.") from error
    finally:
        shared.stopped.value = True
        pool.shutdown(cancel_futures=True)


def _start_worker(shared: _Shared) -> None:
    global _shared
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    reported = 0.0

    def progress(done: float) -> None:
        nonlocal reported
        if _shared.stopped.value:
            raise CancelledError
        with _shared.done.get_lock():
            _shared.done.value += done - reported
        reported = done

    progress(0)
    result = _shared.work(item, progress)
    progress(1)
    return result
