"""Where each recording was made, and when by the local time there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple

from annotator.results.coverage import Coverage, Facts
from annotator.results.metadata import natural, some
from annotator.results.report import Site
from annotator.results.survey.nights import ZoneError, local_start, parse_zone
from annotator.results.wording import count

NO_SITE = "(no site)"


class Placed(NamedTuple):
    site: str
    start: datetime
    duration_s: float


class Places:
    """Recordings whose local time can't be told are left out of `coverage`."""

    def __init__(self, coverage: Coverage) -> None:
        site_of, zones, clocks = map(coverage.metadata.values, ("site", "timezone", "clock"))
        members: dict[str, list[Facts]] = defaultdict(list)
        for recording in coverage:
            members[site_of.get(recording.pk, NO_SITE)].append(recording)
        named_zones: dict[str, set[str]] = defaultdict(set)
        for pk, zone in zones.items():
            named_zones[site_of.get(pk, NO_SITE)].add(zone)
        self.sites: list[Site] = []
        self.placed: dict[int, Placed] = {}
        self.notes: list[str] = []
        for site in sorted(members, key=natural):
            ids = [recording.pk for recording in members[site]]
            own_clocks = {clocks[pk] for pk in ids if pk in clocks}
            self.sites.append(Site(site, _listed(named_zones[site]), _listed(own_clocks), ids))
            for recording in members[site]:
                try:
                    start = _start(recording, named_zones[site], clocks.get(recording.pk))
                    self.placed[recording.pk] = Placed(site, start, recording.duration_s)
                except ZoneError as error:
                    coverage.leave_out(recording, str(error))
        self._note_what_is_assumed(members.get(NO_SITE, []))

    @property
    def unzoned(self) -> list[str]:
        """The sites that have results by their recorders' own clocks."""
        used = {each.site for each in self.placed.values()}
        return [site.name for site in self.sites if site.name in used and not site.timezone]

    def _note_what_is_assumed(self, siteless: Sequence[Facts]) -> None:
        if siteless:
            self.notes.append(
                f"No site is given for {count(len(siteless), 'recording')}, which count as one, "
                f"{NO_SITE}. Under Recordings, add “site” to their metadata."
            )
        if self.unzoned:
            self.notes.append(
                f"No time zone is set for {some(self.unzoned)}, so the recorders' clocks are "
                "taken to show local time. If they were set to UTC, say so under Sites below."
            )


def _start(recording: Facts, zones: set[str], clock: str | None) -> datetime:
    if recording.start_clock is None:
        raise ZoneError("It has no start time. Set one under Recordings.")
    return local_start(
        recording.start_clock,
        recording.utc_offset_s,
        zone=_one_zone(zones),
        clock=parse_zone(clock) if clock else None,
    )


def _one_zone(names: set[str]) -> tzinfo | None:
    zones = {parse_zone(name) for name in names}
    if len(zones) > 1:
        raise ZoneError(f"Its site has several time zones: {_listed(names)}.")
    return next(iter(zones), None)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
