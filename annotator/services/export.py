"""Tables of calls, tags and recordings as CSV. Each ends with the recordings' metadata.

Memory doesn't grow with the number of calls or clips.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import cache

from django.db.models import QuerySet

from annotator.formats.calls_csv import call_columns, csv_lines
from annotator.formats.tags_csv import TAG_COLUMNS
from annotator.models import Annotation, Clip, Project, Provenance, Recording
from annotator.services import clips, rows
from annotator.services.recordings import counted
from annotator.services.vocabulary import Vocabulary

REVIEW_COLUMNS = ("status", "source", "proposed_label", "model", "simulated")
WHEN_AND_WHERE = ("start_time", "latitude", "longitude")
RECORDING_COLUMNS = ("status", "reason", "call_count", "duration_s", "sample_rate_hz")
CLIP_COUNTS = ("clip_count", "reviewed_clip_count")


def calls_csv(*, project: Project, recordings: QuerySet[Recording]) -> Iterator[str]:
    """One row a call. Rejected boxes and candidates are left out."""
    columns, cells = _with_metadata(
        [*call_columns(project.analyzer.measurement_names), *REVIEW_COLUMNS], list(recordings)
    )
    listed = recordings.filter(pk__lte=max(cells, default=0))  # Not those uploaded meanwhile.
    calls = Annotation.objects.filter(counted(project), recording__in=listed)
    selected = rows.select(calls.order_by("recording_id", "start_s", "id")).iterator()
    model_of = cache(_model_of)

    def call_rows() -> Iterator[dict[str, object]]:
        for row in rows.named(selected, Vocabulary(project.pk)):
            if row["proposed_label"] and not project.tags_clips:
                row["model"] = model_of(row["provenance"])
            yield row | row["measurements"] | cells[row["recording"]]

    return csv_lines(columns, call_rows())


def tags_csv(*, project: Project, recordings: QuerySet[Recording]) -> Iterator[str]:
    """One row a clip and species. What nobody and no model has judged is blank, never absent."""
    by_id = recordings.in_bulk()
    columns, cells = _with_metadata(
        [*TAG_COLUMNS, "confirmed", "model", *WHEN_AND_WHERE, "simulated"], list(by_id.values())
    )
    listed = Clip.objects.filter(recording__in=recordings.filter(pk__lte=max(cells, default=0)))
    vocabulary = Vocabulary(project.pk)
    model_of = cache(_model_of)

    def tag_rows() -> Iterator[dict[str, object]]:
        for clip in clips.rows(listed, vocabulary, evidence=False):
            common = cells[clip["recording"]] | {"start_s": clip["start_s"], "end_s": clip["end_s"]}
            common |= _when_and_where(by_id[clip["recording"]], clip["start_s"])
            scores = {tag["label"]: tag["score"] for tag in clip["tags"]}
            for name in (label.name for label in vocabulary.labels):
                confirmed = clip["reviewed"] or name in clip["labels"]
                judged = confirmed or name in scores
                yield common | {
                    "label": name,
                    "score": scores.get(name),
                    "present": int(name in clip["present"]) if judged else None,
                    "confirmed": int(confirmed),
                    "model": model_of(clip["provenance"]) if name in scores else None,
                }

    return csv_lines(columns, tag_rows())


def recordings_csv(*, project: Project) -> Iterator[str]:
    """One row a recording, since a silent one has no row among the calls."""
    recordings = list(project.recordings.select_related("job"))
    own = [*RECORDING_COLUMNS, *(CLIP_COUNTS if project.tags_clips else ())]
    columns, cells = _with_metadata(["file", *own, *WHEN_AND_WHERE, "simulated"], recordings)
    return csv_lines(
        columns,
        (
            cells[each.pk] | {name: getattr(each, name) for name in own} | _when_and_where(each, 0)
            for each in recordings
        ),
    )


def _model_of(provenance_id: int) -> str:
    return str(Provenance.objects.get(pk=provenance_id))


def _when_and_where(recording: Recording, at_s: float) -> dict[str, object]:
    start = recording.start
    time = start and (start + timedelta(seconds=at_s)).isoformat()
    return dict(zip(WHEN_AND_WHERE, (time, recording.latitude, recording.longitude), strict=True))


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
