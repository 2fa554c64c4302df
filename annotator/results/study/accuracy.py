"""How well the model does in each group, to tell a real difference from the model's bias."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from annotator.models import Annotation
from annotator.models.review import SampleItem
from annotator.results.report import Cell, Gallery, Result
from annotator.results.shares import Share
from annotator.results.study.study import Study
from annotator.results.wording import count

_CONFIRMED = Q(status=Annotation.Status.CONFIRMED)
_BY_MODEL = Q(source=Annotation.Source.MODEL)


def accuracy_table(study: Study) -> Result:
    """Calls that people chose to review are seldom typical, so only random samples count."""
    sampled = SampleItem.objects.filter(sample__project=study.project).values("annotation")
    judged = _per_recording(
        Annotation.objects.filter(_BY_MODEL, pk__in=sampled),
        drawn=Count("pk"),
        judged=Count("pk", filter=~Q(status=Annotation.Status.PROPOSED)),
        real=Count("pk", filter=_CONFIRMED),
        right=Count("pk", filter=_CONFIRMED & Q(label=F("proposed_label"))),
    )
    included = [recording.pk for recording in study.coverage]
    searched, recall_advice = _searched(study)
    rows: list[list[Cell]] = []
    links = []
    for names, animals in study.cells():
        ids = [pk for point, _ in animals for pk in point.ids]
        shares = {
            "precision": Share(_sum(judged, ids, "real"), _sum(judged, ids, "judged")),
            "type accuracy": Share(_sum(judged, ids, "right"), _sum(judged, ids, "real")),
            "recall": Share(_sum(searched, ids, "found"), _sum(searched, ids, "calls")),
        }
        for name, share in shares.items():
            if share.total:
                rows.append([*names, name, share.value, *share.interval, *share])
                behind = searched if name == "recall" else judged
                links.append(Gallery(study.project.pk).link(behind.keys() & ids))
    reviewed = _sum(judged, included, "judged")
    sample_advice = (
        "For precision and type accuracy, draw a random sample under Review and go through it."
    )
    return Result(
        name="accuracy",
        title="The model's accuracy in each group",
        caption="Precision and type accuracy come from random samples, and recall from recordings "
        "marked as reviewed. Where the groups differ here, a difference above may be the model's.",
        columns=[*study.group_columns, "measure", "share", "low_95", "high_95", "right", "of"],
        rows=rows,
        links=links,
        findings=recall_advice if reviewed else [sample_advice, *recall_advice],
        confirmed=reviewed,
        total=_sum(judged, included, "drawn"),
        unit="sampled call",
    )


def _searched(study: Study) -> tuple[dict[int, Mapping[str, Any]], list[str]]:
    """The counts of the recordings whose real calls are all known, and how to get more of them."""
    marked = _per_recording(
        Annotation.objects.filter(
            recording__in=study.project.recordings.filter(reviewed=True)
        ).exclude(status=Annotation.Status.REJECTED),
        calls=Count("pk", filter=_CONFIRMED),
        found=Count("pk", filter=_CONFIRMED & _BY_MODEL),
        unjudged=Count("pk", filter=Q(status=Annotation.Status.PROPOSED)),
        imported=Count("pk", filter=Q(source=Annotation.Source.IMPORT)),
    )
    ids = {recording.pk for recording in study.coverage} & marked.keys()
    imported = {pk for pk in ids if marked[pk]["imported"]}
    unfinished = {pk for pk in ids - imported if marked[pk]["unjudged"]}
    searched = {pk: marked[pk] for pk in ids - imported - unfinished}
    advice = []
    if unfinished:
        advice.append(
            f"Recall leaves out {count(len(unfinished), 'reviewed recording')} with "
            f"{count(_sum(marked, unfinished, 'unjudged'), 'proposed call')} that nobody has "
            "judged. Confirm or reject each under Review."
        )
    if imported:
        advice.append(
            f"Recall leaves out {count(len(imported), 'reviewed recording')} with imported boxes: "
            "the model doesn't propose a call that has one, so its misses can't be counted."
        )
    if not searched and not unfinished:
        advice.append(
            "For recall, take a recording with calls and no imported boxes, confirm or reject "
            "every proposed call, box those that the model missed, and mark it reviewed."
        )
    return searched, advice


def _per_recording(boxes: QuerySet[Annotation], **counts: Count) -> dict[int, Mapping[str, Any]]:
    return {
        row["recording"]: row for row in boxes.order_by().values("recording").annotate(**counts)
    }


def _sum(counts: Mapping[int, Mapping[str, Any]], ids: Iterable[int], name: str) -> int:
    return sum(counts[pk][name] for pk in ids if pk in counts)
