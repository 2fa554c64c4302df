"""Keeping worker processes running for as long as the launcher does."""

import logging
import subprocess
import sys
from collections.abc import Sequence
from typing import Self

logger = logging.getLogger(__name__)


class Supervisor:
    """Runs one worker for each entry of `queues`, and kills them all on leaving a `with` block.

    Killing loses nothing: a job saves its result in one transaction, or else is run again.
    """

    def __init__(self, queues: Sequence[str]) -> None:
        self._queues = queues
        self._workers = [_start_worker(queue) for queue in queues]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.kill()
        for worker in self._workers:
            worker.communicate()

    def replace_dead(self) -> None:
        for index, worker in enumerate(self._workers):
            if worker.poll() is not None:
                if worker.returncode:  # The training worker ends with 0 after each job.
                    logger.warning(
                        "A worker ended with status %s; starting another.", worker.returncode
                    )
                worker.communicate()
                self._workers[index] = _start_worker(self._queues[index])


def _start_worker(queue: str) -> subprocess.Popen[bytes]:
    # -P keeps Python files in the user's current folder from being imported.
    command = [sys.executable, "-P", "-m", "webapp.launcher.worker", queue]
    return subprocess.Popen(command, stdin=subprocess.PIPE)
