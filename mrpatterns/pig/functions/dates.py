"""Functions of datetimes."""

from __future__ import annotations

import calendar
import re
from datetime import datetime, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.values import arrays, times

_DURATION = re.compile(
    r"P(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)W)?(?:(-?\d+)D)?"
    r"(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?\d+(?:\.\d+)?)S)?)?",
    re.IGNORECASE,
)


def _quotients(milliseconds: arrays.Numbers, unit: int) -> arrays.Numbers:
    """Division toward zero, as in Java."""
    quotients: arrays.Numbers = np.sign(milliseconds) * (np.abs(milliseconds) // unit)
    return quotients


def part(name: str, column: pa.Array) -> pa.Array:
    """A part such as "hour", as Arrow names parts, on the clock of each datetime's own zone."""
    # Arrow's years end at 32767. The calendar repeats every 400 years, weekdays and all.
    cycles, clocks = np.divmod(times.clocks(column), 146_097 * 86_400_000)
    parts = plan.numbers(getattr(pc, name)(plan.array(clocks).view(pa.timestamp("ms"))))
    if name.endswith("year"):
        parts = parts + 400 * cycles
    return arrays.only(plan.present(column), parts.astype(np.int32))


def since_1970(unit: int, column: pa.Array) -> pa.Array:
    return arrays.only(plan.present(column), _quotients(times.instants(column), unit))


def between(unit: int, later: pa.Array, earlier: pa.Array) -> pa.Array:
    valid = plan.present(later) & plan.present(earlier)
    return arrays.only(valid, _quotients(times.instants(later) - times.instants(earlier), unit))


def months_between(later: datetime, earlier: datetime) -> int:
    """Whole months. From January 31 to February 28 is one."""
    later = later.astimezone(earlier.tzinfo)
    if later < earlier:
        return -months_between(earlier, later)
    months = (later.year - earlier.year) * 12 + later.month - earlier.month
    return months - 1 if _plus_months(earlier, months) > later else months


def years_between(later: datetime, earlier: datetime) -> int:
    return int(months_between(later, earlier) / 12)


def shifted(sign: int, time: datetime, duration: str) -> datetime:
    """A time plus or minus an ISO 8601 duration."""
    if not (found := _DURATION.fullmatch(duration)):
        raise ValueError("a duration is written as in P1Y2M3D or PT4H30M")
    years, months, weeks, days, hours, minutes = (sign * int(n or 0) for n in found.groups()[:6])
    thousandths = sign * int(Decimal(found[7] or 0) * 1000)
    rest = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, milliseconds=thousandths)
    return _plus_months(_plus_months(time, 12 * years), months) + rest


def _plus_months(time: datetime, months: int) -> datetime:
    year, month = divmod(time.year * 12 + time.month - 1 + months, 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return time.replace(year=year, month=month + 1, day=min(time.day, last_day))
