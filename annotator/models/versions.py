"""The models that a project has had, and how each compared with another."""

import uuid
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.db import models

from annotator.models.accounts import User
from annotator.models.projects import Project
from classifier.learning.model_file import Model, load_model


class ModelVersion(models.Model):
    """Its file never changes."""

    class Origin(models.TextChoices):
        STARTER = "starter"
        TRAINED = "trained"
        UPLOADED = "uploaded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=20, choices=Origin)
    title = models.TextField()
    method = models.TextField()
    file_id = models.UUIDField(default=uuid.uuid4, unique=True)
    label_ids = models.JSONField()  # For each name that the model gives, the project's label.
    groups = models.JSONField(default=list)  # That it was trained on.
    audio_hashes = models.JSONField(default=list)  # Of those groups, as metadata can change.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-number",)
        constraints = (models.UniqueConstraint(fields=["project", "number"], name="number_once"),)

    def __str__(self) -> str:
        return self.title

    @property
    def active(self) -> bool:
        return self.project.model_id == self.pk

    @property
    def path(self) -> Path:
        """The starter has no file here: it is the one that comes with Callbox."""
        return Path(settings.DATA_FOLDER, "models", f"{self.file_id.hex}.zip")

    def load(self) -> Model:
        profile = self.project.analyzer
        starter = self.origin == self.Origin.STARTER and profile.starter_model()
        return starter or _load(self.path, profile.name)


class Comparison(models.Model):
    """A version beside the baseline, on what neither trained on: see docs/rest-training.md."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, related_name="comparison")
    report = models.JSONField()
    outcomes = models.JSONField()  # A list for "model", and one for "baseline".

    def __str__(self) -> str:
        return f"comparison of {self.version}"


@lru_cache(maxsize=2)
def _load(path: Path, profile: str) -> Model:
    return load_model(path, profile=profile)
