"""Background work. The row owns its state; a message carries only the row's id."""

from django.db import models

from annotator.models.accounts import User


class Job(models.Model):
    class Kind(models.TextChoices):
        ANALYSIS = "analysis"
        TRAINING = "training"
        COMPARISON = "comparison"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNDER_WAY = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40, choices=Kind)
    project = models.ForeignKey("Project", models.CASCADE, related_name="jobs")
    recording = models.OneToOneField("Recording", models.CASCADE, null=True, related_name="job")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    reason = models.TextField(blank=True)  # Why it failed.
    attempt = models.PositiveIntegerField(default=0)  # Only the latest may save.
    interruptions = models.PositiveIntegerField(default=0)  # Since it was last asked for.
    sent_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    method = models.CharField(max_length=100, blank=True)
    options = models.JSONField(default=dict)
    curve = models.JSONField(default=list)
    model = models.ForeignKey("ModelVersion", models.CASCADE, null=True, related_name="jobs")

    class Meta:
        indexes = (models.Index(fields=["state", "sent_at"], name="jobs_by_state"),)
        constraints = (
            models.CheckConstraint(
                condition=~models.Q(state="failed", reason=""), name="failure_has_reason"
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Restoration(models.Model):
    """The opening of an archive, so that a retried upload makes no second project."""

    project = models.OneToOneField("Project", models.CASCADE, related_name="restoration")
    fingerprint = models.CharField(max_length=64)  # Empty until it has finished.
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"restoration of {self.project}"
