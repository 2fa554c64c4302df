"""One-time links, whose keys are stored only as their SHA-256, and failed sign-ins."""

from django.db import models

from annotator.models.accounts import User
from annotator.models.projects import Membership, Project


class Link(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class Invitation(Link):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    name = models.CharField(max_length=100)  # Whom it is meant for.
    role = models.CharField(max_length=20, choices=Membership.Role)
    maker = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["project", "name"], name="invited_once"),)

    def __str__(self) -> str:
        return f"invitation of {self.name}"


class PasswordReset(Link):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    # Nobody, if it was made on the server's command line.
    maker = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"password reset of {self.user}"


class FailedGuess(models.Model):
    """A wrong password. The counter is a digest, since people type passwords as names too."""

    counter = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return "failed guess"
