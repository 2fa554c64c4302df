"""Files on their way into a project: sent in pieces, or taken from a folder on the server."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models

from annotator.models.accounts import User
from annotator.models.projects import Project
from annotator.models.recordings import Recording


class Upload(models.Model):
    """It outlasts its last piece for a while, so that a retry of that piece gets the same reply."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=1000)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)  # As the sender says.
    key = models.CharField(max_length=200, blank=True)  # Tells apart files of one name and size.
    time_expansion = models.FloatField(null=True)
    file_id = models.UUIDField(default=uuid.uuid4, unique=True)
    received = models.PositiveBigIntegerField(default=0)
    crc32 = models.PositiveBigIntegerField(default=0)  # Of the bytes received.
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    duplicate = models.BooleanField(default=False)
    touched_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"upload of {self.name}"

    @staticmethod
    def root() -> Path:
        return Path(settings.DATA_FOLDER, "uploads")

    @property
    def folder(self) -> Path:
        return self.root() / self.file_id.hex

    @property
    def path(self) -> Path:
        """The bytes received so far."""
        return self.folder / "part"


class SeenFile(models.Model):
    """What a file held when `callbox import` read it, so that the next run needn't."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="seen_files", db_index=False)
    stamp = models.CharField(max_length=64)  # A digest of its path, size and times of change.
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "stamp"], name="seen_once"),)

    def __str__(self) -> str:
        return self.stamp
