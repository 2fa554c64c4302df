"""What workers run. A new kind of job is a function in `WORK` and a queue in `jobs.QUEUES`."""

from celery import shared_task

from annotator.models import Job
from annotator.services import analysis, comparison, jobs, training

WORK: dict[str, jobs.Work] = {
    Job.Kind.ANALYSIS: analysis.analyze_recording,
    Job.Kind.TRAINING: training.train_model,
    Job.Kind.COMPARISON: comparison.compare_model,
}


@shared_task(name=jobs.TASK_NAME)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    jobs.run(job_id, WORK)
