"""From a recorder's clock to the night and hour at its site."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from classifier.errors import CallboxError

LONGEST_GAP_NIGHTS = 31

_OFFSET = re.compile(r"(?:utc|gmt)?(?:([-+])(1[0-4]|0?[0-9])(?::?([0-5][0-9]))?)?")


class ZoneError(CallboxError):
    """A recording's local time can't be told."""


class Moment(NamedTuple):
    night: date
    """From noon to noon, under the date of its evening."""
    hour: int


@lru_cache(maxsize=1000)
def parse_zone(text: str) -> tzinfo:
    """A name such as `Australia/Brisbane`, or an offset such as `+10:00` or `UTC-5`."""
    plain = text.replace("\N{MINUS SIGN}", "-").casefold().strip()
    if offset := _OFFSET.fullmatch(plain.replace(" ", "")):
        sign, hours, minutes = offset.groups()
        length = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        return timezone(-length if sign == "-" else length)
    if name := _zone_names().get(plain.replace(" ", "_")):
        return ZoneInfo(name)
    raise ZoneError(f"“{text}” is no time zone. Write one like Australia/Brisbane or +10:00.")


def local_start(
    shown: datetime, offset_s: int | None, *, zone: tzinfo | None, clock: tzinfo | None
) -> datetime:
    """When a recording began in its site's `zone`, if the recorder's clock showed `shown`.

    The recorder's own offset comes first, then the zone that its `clock` was set to. With neither,
    the clock is taken to show local time. The result is naive if no zone is known at all.
    """
    own = clock if offset_s is None else timezone(timedelta(seconds=offset_s))
    start = shown.replace(tzinfo=own or zone)
    if zone:
        return start.astimezone(zone)
    if start.utcoffset() == timedelta(0):
        raise ZoneError("The time is in UTC. Set the site's time zone under Sites below.")
    return start


def moment(start: datetime, after_s: float = 0) -> Moment:
    """Seconds are real ones, also across a change to or from summer time."""
    elapsed, zone = timedelta(seconds=after_s), start.tzinfo
    local = (start.astimezone(UTC) + elapsed).astimezone(zone) if zone else start + elapsed
    return Moment(local.date() - timedelta(days=local.hour < 12), local.hour)


def calendar(recorded: set[date]) -> list[date]:
    """Every night from the first to the last, but for the long gaps between seasons."""
    nights: list[date] = []
    for night in sorted(recorded):
        gap = (night - nights[-1]).days - 1 if nights else 0
        skipped = range(gap, 0, -1) if gap <= LONGEST_GAP_NIGHTS else ()
        nights += [*(night - timedelta(days=days) for days in skipped), night]
    return nights


@cache
def _zone_names() -> dict[str, str]:
    """Not abbreviations: EST is another zone in Australia than in America."""
    return {name.casefold(): name for name in available_timezones() if "/" in name}
