"""The clocks of time zones, as `zoneinfo` has them. Arrow knows no summer time after 2037."""

from __future__ import annotations

import bisect
import datetime
import functools
import itertools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Indices, array, filled, only, present
from mrcore.arrays.types import TICKS_A_SECOND

DAY = 86_400
_PERIOD = 400 * DAY
"""A zone's changes of offset are looked up for so many seconds at a time."""
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_EARLIEST, _LATEST = -719_160 * DAY, 2_932_894 * DAY  # just inside Python's years 1 to 9999


def on_clock(times: pa.Array) -> pa.Array:
    """What their zone's clock shows at each of these timestamps, as timestamps with no zone."""
    unit, zone = times.type.unit, times.type.tz
    if not zone or zone == "UTC":
        return times.view(pa.timestamp(unit))
    ticks = TICKS_A_SECOND[unit]
    offsets = _offsets(filled(times) // ticks, zone)
    return pc.add_checked(times.view(pa.int64()), array(offsets * ticks)).view(pa.timestamp(unit))


def from_clock(times: pa.Array, zone: str) -> pa.Array:
    """The reverse of `on_clock`. A time that comes twice is the first, as with `fold=0`."""
    ticks = TICKS_A_SECOND[times.type.unit]
    seconds = filled(times) // ticks
    before, after = _offsets(seconds - DAY, zone), _offsets(seconds + DAY, zone)
    only_after = _offsets(seconds - before, zone) != before
    only_after &= _offsets(seconds - after, zone) == after
    offsets = only(present(times), np.where(only_after, after, before) * ticks)
    instants = pc.subtract_checked(times.view(pa.int64()), offsets)
    return instants.view(pa.timestamp(times.type.unit, zone))


def _offsets(seconds: Indices, zone: str) -> Indices:
    """How many seconds the zone is ahead of UTC at each of these seconds since 1970."""
    if not len(seconds):
        return seconds
    seconds = np.clip(seconds, _EARLIEST, _LATEST)
    first, last = int(seconds.min()) // _PERIOD, int(seconds.max()) // _PERIOD
    few = last - first < 50
    periods = range(first, last + 1) if few else np.unique(seconds // _PERIOD).tolist()
    changes = [change for period in periods for change in _changes(zone, period)]
    starts, offsets = np.array(changes, np.int64).T
    found: Indices = offsets[np.searchsorted(starts, seconds, "right") - 1]
    return found


@functools.cache
def _changes(zone: str, period: int) -> list[tuple[int, int]]:
    """The start of a period and each second in it at which the offset changes, with the offset."""
    rules = _rules(zone)

    def offset(second: int) -> int:
        moment = _EPOCH + datetime.timedelta(seconds=min(max(second, _EARLIEST), _LATEST))
        return int((moment.astimezone(rules).utcoffset() or datetime.timedelta()).total_seconds())

    days = range(period * _PERIOD, (period + 1) * _PERIOD + 1, DAY)
    changes = [(days[0], offset(days[0]))]
    for start, end in itertools.pairwise(days):
        if (new := offset(end)) != changes[-1][1]:
            changed = bisect.bisect(range(start, end), False, key=lambda s: offset(s) == new)
            changes.append((start + changed, new))
    return changes


def _rules(zone: str) -> datetime.tzinfo | None:
    if zone == "UTC":
        return datetime.UTC
    if zone[0] in "+-":
        return datetime.datetime.strptime(zone, "%z").tzinfo
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(zone)
    except zoneinfo.ZoneInfoNotFoundError:
        raise ValueError(f"there is no time zone {zone!r}") from None
