"""The Celery app. A process that enqueues or runs jobs imports this module first."""

import os

from celery import Celery

ANALYSIS_QUEUE = "analysis"
TRAINING_QUEUE = "training"

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")

app = Celery("callbox", include=["annotator.tasks"])
app.conf.update(
    broker_url="embedded",  # kombu warns without a host name, though this transport has no host.
    broker_transport="webapp.broker:Transport",
    task_default_queue=ANALYSIS_QUEUE,
    task_ignore_result=True,  # The job's row holds its outcome.
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)
app.set_default()  # Otherwise only the importing thread's `shared_task`s would use this app.
