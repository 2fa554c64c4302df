"""What workers run. A new kind of job is one function and one line in `WORK`."""

from celery import shared_task

from annotator.services import analysis, jobs, recordings

WORK: dict[str, jobs.Work] = {recordings.ANALYSIS: analysis.analyze_recording}


@shared_task(name=jobs.TASK_NAME)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    jobs.run(job_id, WORK)
