"""Tables of calls and of recordings as CSV. Each ends with the recordings' metadata."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import QuerySet

from annotator.formats.calls_csv import call_columns, csv_lines
from annotator.models import Annotation, Project, Provenance, Recording
from annotator.services import rows

REVIEW_COLUMNS = ("status", "source", "proposed_label", "model", "simulated")
RECORDING_COLUMNS = ("status", "reason", "call_count", "duration_s", "sample_rate_hz")


def calls_csv(*, project: Project, recordings: QuerySet[Recording]) -> Iterator[str]:
    """One row a call, rejected ones left out. Memory doesn't grow with the number of calls."""
    columns, cells = _with_metadata(
        [*call_columns(project.analyzer.measurement_names), *REVIEW_COLUMNS], list(recordings)
    )
    listed = recordings.filter(pk__lte=max(cells, default=0))  # Not those uploaded meanwhile.
    calls = Annotation.objects.filter(recording__in=listed).exclude(
        status=Annotation.Status.REJECTED
    )
    return csv_lines(columns, _call_rows(calls.order_by("recording_id", "start_s", "id"), cells))


def recordings_csv(*, project: Project) -> Iterator[str]:
    """One row a recording, since a silent one has no row among the calls."""
    recordings = list(project.recordings.select_related("job"))
    columns, cells = _with_metadata(["file", *RECORDING_COLUMNS, "simulated"], recordings)
    return csv_lines(
        columns,
        (
            cells[recording.pk] | {name: getattr(recording, name) for name in RECORDING_COLUMNS}
            for recording in recordings
        ),
    )


def _call_rows(
    calls: QuerySet[Annotation], cells: dict[int, dict[str, object]]
) -> Iterator[dict[str, object]]:
    models: dict[int, str] = {}
    for row in rows.named(rows.select(calls).iterator()):
        if row["proposed_label"]:
            if row["provenance"] not in models:
                models[row["provenance"]] = str(Provenance.objects.get(pk=row["provenance"]))
            row["model"] = models[row["provenance"]]
        yield row | row["measurements"] | cells[row["recording"]]


def _with_metadata(
    columns: list[str], recordings: Sequence[Recording]
) -> tuple[list[str], dict[int, dict[str, object]]]:
    """The columns with one more for each metadata key, and the cells that each recording fills."""
    headings = _headings({key for recording in recordings for key in recording.metadata}, columns)
    blank = dict.fromkeys(headings.values())
    cells = {
        recording.pk: {
            "file": recording.name,
            "simulated": "yes" if recording.simulated else "no",
            **blank,
            **{headings[key]: value for key, value in recording.metadata.items()},
        }
        for recording in recordings
    }
    return [*columns, *headings.values()], cells


def _headings(keys: Iterable[str], columns: list[str]) -> dict[str, str]:
    """For each key, a heading that no other column has."""
    headings: dict[str, str] = {}
    for key in sorted(keys):
        heading = key
        while heading in columns or heading in headings.values():
            heading = f"metadata_{heading}"
        headings[key] = heading
    return headings
