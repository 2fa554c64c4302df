"""The calls of some recordings as CSV, streamed in constant memory."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotator.formats.calls_csv import call_columns, csv_lines
from annotator.models import Annotation, Project, Recording

REVIEW_COLUMNS = ("status", "source", "proposed_label", "model", "simulated")


def calls_csv(*, project: Project, recordings: QuerySet[Recording]) -> Iterator[str]:
    """One row a call, rejected ones left out, with its recording's metadata in the last columns."""
    columns = [*call_columns(project.analyzer.measurement_names), *REVIEW_COLUMNS]
    by_id = recordings.in_bulk()
    headings = _metadata_headings({key for r in by_id.values() for key in r.metadata}, columns)
    cells = {
        pk: {
            "file": recording.name,
            "simulated": "yes" if recording.simulated else "no",
            **{headings[key]: value for key, value in recording.metadata.items()},
        }
        for pk, recording in by_id.items()
    }
    calls = (
        Annotation.objects.filter(recording__in=recordings.filter(pk__lte=max(by_id, default=0)))
        .exclude(status=Annotation.Status.REJECTED)
        .select_related("label", "proposed_label", "provenance")
        .order_by("recording_id", "start_s", "id")
    )
    rows = (_row(call) | cells[call.recording_id] for call in calls.iterator())
    return csv_lines([*columns, *headings.values()], rows)


def _metadata_headings(keys: set[str], columns: list[str]) -> dict[str, str]:
    """A column for each key, under a heading that no other column has."""
    headings: dict[str, str] = {}
    for key in sorted(keys):
        heading = key
        while heading in columns or heading in headings.values():
            heading = f"metadata_{heading}"
        headings[key] = heading
    return headings


def _row(call: Annotation) -> dict[str, object]:
    return {
        **call.measurements,
        **call.box._asdict(),
        "label": call.label.name,
        "confidence": call.confidence,
        "channel": call.channel,
        "status": call.status,
        "source": call.source,
        "proposed_label": call.proposed_label and call.proposed_label.name,
        "model": call.proposed_label and str(call.provenance),
    }
