"""Background work that survives killed workers and lost or doubled messages.

A worker claims a job's row, beats a heart on it, and saves its result only if the row still
names its attempt. `sweep` sends again whatever has gone quiet.
"""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from celery import current_app
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Max, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from annotator.errors import ConflictError
from annotator.models import Job
from classifier.errors import CallboxError

TASK_NAME = "annotator.run_job"
HEARTBEAT_S = 1.0
QUIET = timedelta(seconds=12)
"""How long a job may go without a heartbeat, or a message unanswered by idle workers."""
MAX_ATTEMPTS = 4
QUEUES: dict[str, str] = {
    Job.Kind.ANALYSIS: "analysis",
    Job.Kind.TRAINING: "training",
    Job.Kind.COMPARISON: "training",
}

superseded = Signal()
"""Sent from a worker's heartbeat when its job is no longer wanted, though the work may go on."""

logger = logging.getLogger(__name__)


class SupersededError(Exception):
    """The job has been deleted, cancelled, asked for again, or handed to another worker."""


class Attempt:
    """One worker's go at a job, as the function that does the work sees it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._progress = 0.0
        self._curve: list[dict[str, float | None]] = []
        self._superseded = False

    def report(self, done: float) -> None:
        """Note the share that is done, and stop work that is no longer wanted."""
        if self._superseded:
            raise SupersededError
        self._progress = done

    def plot(self, point: Mapping[str, float]) -> None:
        """Add a point to the learning curve."""
        finite = {
            key: float(value) if math.isfinite(value) else None for key, value in point.items()
        }
        self._curve = [*self._curve, finite]

    @contextmanager
    def saving(self) -> Iterator[None]:
        """The transaction in which the result is stored and the job finished, or neither."""
        with transaction.atomic():
            if not self._update(state=Job.State.DONE, progress=1):
                raise SupersededError
            yield

    def fail(self, reason: str) -> None:
        self._update(state=Job.State.FAILED, reason=reason)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._beat, args=[stop], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat(self, stop: threading.Event) -> None:
        while not self._superseded and not stop.wait(HEARTBEAT_S):
            try:
                self._superseded = not self._update(progress=self._progress)
            except DatabaseError:
                logger.warning("The database missed a heartbeat of %s.", self.job)
        connection.close()
        if self._superseded and not stop.is_set():
            superseded.send(self)

    def _update(self, **changes: object) -> bool:
        mine = Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)
        return bool(mine.update(heartbeat_at=timezone.now(), curve=self._curve, **changes))


Work = Callable[[Attempt], None]
"""Computes outside any transaction, then stores its result within `attempt.saving()`."""


def enqueue(job: Job) -> Job:
    """Have the job run from the start. An attempt that is under way can no longer save."""
    enqueue_all(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()
    return job


def enqueue_all(jobs: QuerySet[Job]) -> int:
    return _queue(jobs, interruptions=0)


def cancel(job: Job) -> Job:
    """An attempt that is under way can no longer save."""
    Job.objects.filter(pk=job.pk, state__in=Job.UNDER_WAY).update(state=Job.State.CANCELLED)
    job.refresh_from_db()
    if job.state != Job.State.CANCELLED:
        raise ConflictError("This job has already ended.")
    return job


def run(job_id: int, work_by_kind: Mapping[str, Work]) -> None:
    """Do the job, unless this message is a second one for it."""
    attempt = claim(job_id)
    if attempt is None:
        return
    try:
        with attempt.heartbeat():
            work_by_kind[attempt.job.kind](attempt)
    except SupersededError:
        logger.info("Stopped %s, which is no longer this worker's.", attempt.job)
    except CallboxError as error:
        attempt.fail(str(error))
    except Exception as error:
        logger.exception("Unexpected error in %s.", attempt.job)
        attempt.fail(f"Callbox met an unexpected {type(error).__name__}. Its log has the details.")


@transaction.atomic
def claim(job_id: int) -> Attempt | None:
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()
    )
    return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def sweep() -> None:
    """Queue again the jobs whose worker died or whose message was lost. Call every few seconds."""
    cutoff = timezone.now() - QUIET
    abandoned = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=cutoff)
    if abandoned.exists():
        abandoned.filter(interruptions__gte=MAX_ATTEMPTS - 1).update(
            state=Job.State.FAILED,
            reason=f"The worker stopped in each of {MAX_ATTEMPTS} attempts. "
            "It may have run out of memory.",
        )
        _queue(abandoned, interruptions=F("interruptions") + 1)
    waiting = Job.objects.filter(state=Job.State.QUEUED, sent_at__lt=cutoff)
    for queue in {QUEUES[kind] for kind in waiting.values_list("kind", flat=True).distinct()}:
        kinds = [kind for kind in QUEUES if QUEUES[kind] == queue]
        _resend_lost(kinds, waiting.filter(kind__in=kinds), cutoff)


def _resend_lost(kinds: list[str], waiting: QuerySet[Job], cutoff: datetime) -> None:
    """Tell a lost message from one in a long queue, which sending again would only lengthen.

    Queues keep their order, so a message is lost if a later one has been taken. While workers are
    idle, one job is sent again as a probe: once it is taken, the others count as overtaken.
    """
    taken = Job.objects.filter(kind__in=kinds).exclude(
        state__in=[Job.State.QUEUED, Job.State.CANCELLED]
    )
    latest = taken.aggregate(sent=Max("sent_at"), heard=Max("heartbeat_at"))
    if latest["sent"] and (overtaken := waiting.filter(sent_at__lt=latest["sent"])).exists():
        _queue(overtaken)
    elif latest["heard"] is None or latest["heard"] < cutoff:
        _queue(waiting.filter(pk__in=waiting.order_by("sent_at").values("pk")[:1]))


@transaction.atomic
def _queue(jobs: QuerySet[Job], **changes: object) -> int:
    for job_id, kind in jobs.select_for_update().order_by("pk").values_list("pk", "kind"):
        transaction.on_commit(partial(_send, job_id, kind))
    return jobs.update(
        state=Job.State.QUEUED, progress=0, curve=[], reason="", sent_at=timezone.now(), **changes
    )


def _send(job_id: int, kind: str) -> None:
    try:
        current_app.send_task(TASK_NAME, args=[job_id], queue=QUEUES[kind])
    except Exception:  # Each transport has errors of its own.
        logger.exception("Job %s couldn't be sent. The sweep will send it again.", job_id)
