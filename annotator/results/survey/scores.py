"""How the model's scores fare against people's reviews."""

from collections import defaultdict
from typing import NamedTuple

from annotator.models import Clip, Project, Tag
from annotator.results.shares import Cut, precision_curve, threshold


class Calibration(NamedTuple):
    cuts: list[Cut]
    picked: Cut | None
    recordings: set[int]


class Scores:
    """Recordings that a model was trained on are left out, since it does too well on them."""

    def __init__(self, project: Project, *, wanted: float) -> None:
        learned = {each for own in project.versions.values_list("audio_hashes") for each in own[0]}
        hashes = project.recordings.values_list("pk", "sha256")
        trained_on = {pk for pk, sha256 in hashes if sha256 in learned}
        reviewed = Clip.objects.filter(recording__project=project, reviewed=True)
        tags = Tag.objects.filter(clip__in=reviewed, score__isnull=False).values_list(
            "label", "clip", "clip__recording", "score", "tagged", "boxed"
        )
        verdicts: dict[int, list[tuple[float, bool]]] = defaultdict(list)
        recordings: dict[int, set[int]] = defaultdict(set)
        clips: dict[int, bool] = {}
        for label, clip, recording, score, tagged, boxed in tags:
            clips[clip] = recording not in trained_on
            if clips[clip] and score is not None:
                verdicts[label].append((score, tagged or boxed))
                recordings[label].add(recording)
        self.used_clips = sum(clips.values())
        self.trained_clips = len(clips) - self.used_clips
        self.by_label: dict[int, Calibration] = {}
        for label, own in verdicts.items():
            cuts = precision_curve(own)
            self.by_label[label] = Calibration(cuts, threshold(cuts, wanted), recordings[label])

    @property
    def thresholds(self) -> dict[int, float]:
        return {label: each.picked.score for label, each in self.by_label.items() if each.picked}
