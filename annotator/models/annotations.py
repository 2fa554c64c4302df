"""Boxes on a spectrogram: what a model proposed, what a person decided, and how it came about."""

from typing import NamedTuple, Self

from django.db import models
from django.db.models import F, Q

from annotator.models.accounts import User
from annotator.models.projects import Label
from annotator.models.recordings import Recording
from classifier.calls import Call


class Box(NamedTuple):
    start_s: float
    end_s: float
    low_hz: float
    high_hz: float

    @classmethod
    def of(cls, call: Call) -> Self:
        return cls(*map(float, (call.start_s, call.end_s, call.low_hz, call.high_hz)))


class Provenance(models.Model):
    """A model and the settings that it ran with, shared by all the proposals that they made."""

    digest = models.CharField(max_length=64, unique=True)  # Of the other fields.
    model_title = models.TextField(blank=True)
    model_digest = models.CharField(max_length=64, blank=True)
    settings = models.JSONField()

    def __str__(self) -> str:
        return f"{self.model_title} [{self.model_digest[:8]}]" if self.model_digest else ""


class Annotation(models.Model):
    """A person's edits change the box, label and status, and leave the `proposed_` fields alone."""

    class Status(models.TextChoices):
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    class Source(models.TextChoices):
        MODEL = "model"
        PERSON = "person"
        IMPORT = "import"  # From a table: a person's verdict, or else a proposal that re-runs keep.

    recording = models.ForeignKey(
        Recording, models.CASCADE, related_name="annotations", db_index=False
    )
    start_s = models.FloatField()
    end_s = models.FloatField()
    low_hz = models.FloatField()
    high_hz = models.FloatField()
    channel = models.PositiveSmallIntegerField(default=1)
    label = models.ForeignKey(Label, models.RESTRICT, related_name="annotations", db_index=False)
    status = models.CharField(max_length=20, choices=Status)
    source = models.CharField(max_length=20, choices=Source)
    measurements = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=1)

    provenance = models.ForeignKey(
        Provenance, models.PROTECT, null=True, related_name="+", db_index=False
    )
    proposed_box = models.JSONField(null=True)  # Null while it is the present box.
    proposed_channel = models.PositiveSmallIntegerField(null=True)  # Likewise.
    proposed_measurements = models.JSONField(null=True)  # Likewise.
    proposed_label = models.ForeignKey(Label, models.SET_NULL, null=True, related_name="+")
    proposed_confidence = models.FloatField(null=True)
    scores = models.JSONField(default=dict)  # By the label's id.

    class Meta:
        ordering = ("start_s", "id")
        indexes = (
            models.Index(fields=["recording", "start_s"], name="annotations_in_time"),
            # The gallery's orders. A label is of one project, so these need no column for that.
            models.Index(
                fields=["label", "status", "recording", "start_s", "id", "proposed_confidence"],
                name="kinds_in_time",
            ),
            models.Index(
                fields=["label", "status", "proposed_confidence", "recording"],
                name="kinds_by_confidence",
            ),
        )
        constraints = (
            models.CheckConstraint(
                condition=Q(start_s__gte=0, end_s__gt=F("start_s")), name="times_in_order"
            ),
            models.CheckConstraint(
                condition=Q(low_hz__gte=0, high_hz__gt=F("low_hz")), name="frequencies_in_order"
            ),
            models.CheckConstraint(
                condition=~Q(status="proposed", source="person"), name="people_never_propose"
            ),
        )

    def __str__(self) -> str:
        return f"{self.label} at {self.start_s:.3f} s"

    @property
    def box(self) -> Box:
        return Box(self.start_s, self.end_s, self.low_hz, self.high_hz)

    @box.setter
    def box(self, box: Box) -> None:
        self.start_s, self.end_s, self.low_hz, self.high_hz = box

    @property
    def first_box(self) -> Box:
        """Where the model put it, however it has been moved since."""
        return Box(*self.proposed_box or self.box)

    @property
    def first_channel(self) -> int:
        return self.proposed_channel or self.channel


class Edit(models.Model):
    """One change by a person to a box or a clip: the verdict before it and after."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, null=True, related_name="history")
    clip = models.ForeignKey("Clip", models.CASCADE, null=True, related_name="history")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    before = models.JSONField(null=True)  # Null when a box was drawn.
    after = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"edit by {self.user}"
