"""People, and the secrets that stand for them. A secret is stored only as its SHA-256."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """Callbox's own, because Django can't swap the user model once data exists."""


class Token(models.Model):
    """Lets a script act as its user."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, default="callbox token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"token of {self.user}"


class SetupKey(models.Model):
    """The secret in the link that creates the first account."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "setup key"
