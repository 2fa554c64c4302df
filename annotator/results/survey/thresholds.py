"""Precision against score, and the threshold that it gives each species."""

from collections.abc import Iterator

from annotator.results.plots.curves import Curve, precision_plot
from annotator.results.report import Cell, Confirmed, Gallery, Result
from annotator.results.shares import MIN_REVIEWED, Cut
from annotator.results.survey.survey import Survey
from annotator.results.wording import count

_COLUMNS = ("species", "score", "precision", "low_95", "high_95", "recall", "right", "of")


def threshold_results(survey: Survey) -> Iterator[Result]:
    scores, wanted = survey.scores, survey.options.precision
    gallery = Gallery(survey.project.pk, confirmed_only=True)
    curves = [
        Curve(label.name, own.cuts, own.picked, gallery.link(own.recordings, label.name))
        for label in survey.labels
        if (own := scores.by_label.get(label.pk))
    ]
    findings = []
    if not curves:
        findings.append("Review some clips that a model has scored, best from a random sample.")
    if scores.trained_clips:
        left_out = count(scores.trained_clips, "reviewed clip")
        findings.append(f"This leaves out {left_out} of recordings that a model was trained on.")
    clips = scores.used_clips
    confirmed: Confirmed = {"confirmed": clips, "total": clips, "unit": "clip"}
    title = "Precision against score"
    yield Result(
        name="precision",
        title=title,
        caption="Of the reviewed clips with this score or more, the share that hold the species. "
        "The grey line is the wanted precision, and the orange point the threshold.",
        columns=_COLUMNS,
        rows=[_row(curve.name, cut) for curve in curves for cut in curve.cuts],
        svg=precision_plot(title, curves, wanted=wanted) if curves else None,
        findings=findings,
        **confirmed,
    )
    if curves:
        yield Result(
            name="thresholds",
            title=f"Thresholds for a precision of {wanted:g}",
            caption="The score that finds the most at this precision. A blank means that none "
            f"reaches it over {MIN_REVIEWED} reviewed clips or more; the model then decides.",
            columns=_COLUMNS,
            rows=[_row(curve.name, curve.picked) for curve in curves],
            links=[curve.link for curve in curves],
            **confirmed,
        )


def _row(species: str, cut: Cut | None) -> list[Cell]:
    if cut is None:
        return [species, *[None] * (len(_COLUMNS) - 1)]
    precision = cut.precision
    return [species, cut.score, precision.value, *precision.interval, cut.recall.value, *precision]
