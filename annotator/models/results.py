"""What the Results page has worked out, and can work out again."""

from django.db import models

from annotator.models.recordings import Recording


class Summary(models.Model):
    """A recording's calls, added up. It is used only while its stamp matches the calls."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+", db_index=False)
    confirmed_only = models.BooleanField()
    bout_gap_ms = models.PositiveIntegerField()
    stamp = models.TextField()
    totals = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["recording", "confirmed_only", "bout_gap_ms"], name="summary_once"
            ),
        )

    def __str__(self) -> str:
        return f"summary of {self.recording}"
