"""A study: its members and its labels."""

from typing import Any

from django.db import models

from annotator.models.accounts import User
from classifier.learning.model_file import Model
from classifier.profile import Profile
from classifier.profiles import get_profile


class Project(models.Model):
    name = models.CharField(max_length=200)
    profile = models.CharField(max_length=40)
    settings = models.JSONField(default=dict)  # Only those that were chosen.
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name

    @property
    def analyzer(self) -> Profile[Any]:
        return get_profile(self.profile)

    @property
    def analysis_settings(self) -> Any:
        """The profile's defaults, overridden by the project's choices."""
        return self.analyzer.settings(self.settings)

    @property
    def model(self) -> Model | None:
        """The model that labels this project's calls."""
        return self.analyzer.starter_model()


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        ANNOTATOR = "annotator"
        VIEWER = "viewer"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "user"], name="member_once"),)

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Label(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    name = models.CharField(max_length=100)
    color = models.CharField(max_length=7)
    description = models.TextField(blank=True)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ("position",)
        constraints = (models.UniqueConstraint(fields=["project", "name"], name="label_once"),)

    def __str__(self) -> str:
        return self.name
