import pytest
from django.utils import timezone

from annotator.models import Annotation, Job
from annotator.services import jobs
from annotator.services.analysis import analyze_recording
from tests.support.lab import sweeps, work
from tests.support.waiting import wait_for


def time_passes():
    for job in Job.objects.all():
        for field in ("sent_at", "heartbeat_at"):
            if moment := getattr(job, field):
                setattr(job, field, moment - 2 * jobs.QUIET)
        job.save()


def sent_by_sweep():
    started = timezone.now()
    jobs.sweep()
    return set(Job.objects.filter(sent_at__gte=started))


def test_a_job_is_claimed_once(job):
    assert jobs.claim(job.pk)
    assert jobs.claim(job.pk) is None


def test_a_silent_workers_job_is_done_by_another_and_its_late_result_refused(job):
    late = jobs.claim(job.pk)
    assert not sent_by_sweep()
    time_passes()
    assert sent_by_sweep() == {job}
    second = jobs.claim(job.pk)
    with pytest.raises(jobs.SupersededError):
        analyze_recording(late)
    assert not Annotation.objects.exists()
    analyze_recording(second)
    assert Annotation.objects.count() == 3


def test_a_job_that_keeps_killing_workers_fails_and_can_be_asked_for_again(ada, job):
    for _ in range(jobs.MAX_ATTEMPTS):
        assert jobs.claim(job.pk)
        time_passes()
        jobs.sweep()
    path = f"recordings/{job.recording_id}/"
    assert "worker stopped" in ada.get(path)["reason"]
    ada.rerun(job.recording_id)
    assert (ada.get(path)["status"], ada.get(path)["reason"]) == ("analyzed", "")


def test_a_long_queue_is_not_sent_again(ada, job):
    ada.upload(sweeps(seed=1))
    time_passes()
    jobs.claim(job.pk)
    assert not sent_by_sweep()


def test_a_lost_queue_is_sent_again_once_a_worker_answers(ada, job):
    for seed in (1, 2):
        ada.upload(sweeps(seed=seed))
    time_passes()
    assert sent_by_sweep() == {job}
    jobs.claim(job.pk)
    assert sent_by_sweep() == set(Job.objects.exclude(pk=job.pk))


def test_a_heartbeat_carries_progress_and_stops_work_that_is_deleted(ada, job, monkeypatch):
    monkeypatch.setattr(jobs, "HEARTBEAT_S", 0.01)
    attempt = jobs.claim(job.pk)
    path = f"recordings/{job.recording_id}/"
    with attempt.heartbeat():
        attempt.report(0.4)
        wait_for(lambda: ada.get(path)["progress"] == 0.4)
        assert ada.get(path)["status"] == "analyzing"
        ada.ask("delete", path)
        with pytest.raises(jobs.SupersededError):
            wait_for(lambda: attempt.report(0.5))


def test_an_error_while_saving_stores_nothing_and_fails_the_job(ada, job):
    def faulty(attempt):
        with attempt.saving():
            attempt.job.project.labels.all().delete()
            raise ZeroDivisionError

    jobs.run(job.pk, {job.kind: faulty})
    job.refresh_from_db()
    assert (job.state, job.project.labels.count()) == ("failed", 10)
    assert "ZeroDivisionError" in job.reason


def test_a_finished_job_is_left_alone(job):
    work()
    time_passes()
    assert not sent_by_sweep()
