"""All that a survey's results are made from."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

import numpy as np

from annotator.models import Project
from annotator.results.coverage import Coverage
from annotator.results.report import Confirmed, Gallery
from annotator.results.survey.counting import Counts, Stretch
from annotator.results.survey.nights import calendar
from annotator.results.survey.options import SurveyOptions
from annotator.results.survey.scores import Scores
from annotator.results.survey.sites import Places
from annotator.services.vocabulary import Vocabulary

KeyT = TypeVar("KeyT", bound=Hashable)


class Tally(NamedTuple):
    """Several stretches together. Each list has an entry for each species."""

    rows: list[int]
    minutes: float
    judged: list[float]
    judged_minutes: list[float]
    present: list[float]
    confirmed: list[float]

    def percent(self, species: int) -> float | None:
        judged = self.judged[species]
        return 100 * self.present[species] / judged if judged else None


class Survey:
    def __init__(self, project: Project, options: SurveyOptions) -> None:
        self.project, self.options = project, options
        self.coverage = Coverage(project)
        self.places = Places(self.coverage)
        self.gallery = Gallery(project.pk, options.confirmed_only)
        vocabulary = Vocabulary(project.pk)
        self.labels = list(vocabulary.labels)
        self.scores = Scores(project, wanted=options.precision)
        applied = options.apply_thresholds and not options.confirmed_only
        self.thresholds = self.scores.thresholds if applied else {}
        self.counts = Counts(
            self.places.placed,
            [label.pk for label in self.labels],
            thresholds=self.thresholds,
            confirmed_only=options.confirmed_only,
        )
        stretches = self.counts.stretches
        recorded = {stretch.site for stretch in stretches}
        self.sites = [site.name for site in self.places.sites if site.name in recorded]
        timed = {stretch.site for stretch in stretches if stretch.moment}
        self.timed_sites = [site for site in self.sites if site in timed]
        self.nights = calendar({stretch.moment.night for stretch in stretches if stretch.moment})
        self.nightly = self.tally(lambda each: each.moment and (each.site, each.moment.night))
        self.chosen = 0
        """The position of the species that the nightly results are of."""
        if options.species:
            self.chosen = self.labels.index(vocabulary.find(options.species, field="species"))

    def tally(self, key: Callable[[Stretch], KeyT | None]) -> dict[KeyT, Tally]:
        """Stretches with no key are left out."""
        counts = self.counts
        groups: dict[KeyT, list[int]] = defaultdict(list)
        for row, stretch in enumerate(counts.stretches):
            if (name := key(stretch)) is not None:
                groups[name].append(row)
        table = np.stack([counts.judged, counts.judged_s / 60, counts.present, counts.confirmed], 1)
        return {
            name: Tally(rows, float(counts.seconds[rows].sum()) / 60, *table[rows].sum(0).tolist())
            for name, rows in groups.items()
        }

    def link(self, tally: Tally, species: int | None = None) -> str:
        """To the species' detections, or where there are none, to the clips that lack it."""
        stretches = self.counts.stretches
        if species is None or not tally.present[species]:
            return Gallery(self.project.pk).link({stretches[row].recording for row in tally.rows})
        present = self.counts.present[tally.rows, species].tolist()
        heard = {stretches[row].recording for row, n in zip(tally.rows, present, strict=True) if n}
        return self.gallery.link(heard, self.labels[species].name)

    def confirmed(self, species: int | None = None, *, timed: bool = False) -> Confirmed:
        rows = [row for row, each in enumerate(self.counts.stretches) if each.moment or not timed]
        columns = slice(None) if species is None else slice(species, species + 1)
        return {
            "confirmed": int(self.counts.confirmed[rows, columns].sum()),
            "total": int(self.counts.present[rows, columns].sum()),
            "unit": "detection",
        }
