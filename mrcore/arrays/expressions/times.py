"""The parts and the text of timestamps and dates, as Python's `datetime` gives them.

A timestamp with a zone is taken on that zone's clock.
"""

from __future__ import annotations

import functools
import re
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.expressions import conversions
from mrcore.arrays.expressions.columns import (
    Column,
    corrected,
    is_null,
    is_text,
    once_each,
    scalar,
)
from mrcore.arrays.types import is_moment
from mrcore.arrays.values import zones
from mrcore.arrays.values.compare import by_value, mismatch

CALENDAR_UNITS = ("year", "quarter", "month", "week", "day")
CLOCK_UNITS = ("hour", "minute", "second")

_DATE_DIRECTIVES = set("YymdjaAbB%")
_ARROW_DIRECTIVES = _DATE_DIRECTIVES | set("HIpMS")
"""Those that Arrow writes as Python does, given whole seconds."""


def part(kernel: str, a: Column) -> Column:
    """A number such as the year, by the name of Arrow's kernel for it."""
    if pa.types.is_time(a.type) and kernel in CLOCK_UNITS:
        return pc.call_function(kernel, [a])
    moments = _timestamps(f"take the {kernel.replace('_', ' ')} of", a)
    return pc.call_function(kernel, [zones.on_clock(moments)])


def date(a: Column) -> Column:
    return conversions.cast(_timestamps("take the date of", a), pa.date32())


def truncate(a: Column, unit: str) -> Column:
    if is_null(a.type):
        return a
    moments = _timestamps("truncate", a)
    if not moments.type.tz:
        return _floor(moments, unit).cast(a.type)
    # When the clocks change, a time on them can come twice or never.
    on_clock = zones.on_clock(moments)
    start = _floor(on_clock, unit)
    if unit in CLOCK_UNITS:
        return pc.subtract_checked(moments, pc.subtract(on_clock, start))
    return zones.from_clock(start, a.type.tz)


def _floor(a: Column, unit: str) -> Column:
    start = pc.floor_temporal(a, unit=unit, week_starts_monday=True)
    if pc.greater(start, a).true_count:  # it wrapped round, as nanoseconds do before 1677
        raise OverflowError
    return start


def strftime(a: Column, format: str) -> Column:
    a = _timestamps("use strftime on", a)
    used = _directives(format)
    if not used <= _ARROW_DIRECTIVES:
        microseconds = _microseconds(a)
        return by_value(lambda moment: moment.strftime(format), pa.string(), microseconds)
    on_clock = zones.on_clock(a)
    unit = "day" if used <= _DATE_DIRECTIVES else "second"
    seconds = _floor(on_clock, unit).cast(pa.timestamp("s"))
    return once_each(functools.partial(pc.strftime, format=format), seconds)


def _microseconds(a: Column) -> Column:
    """The timestamps as finely as Python holds them."""
    utc = a.cast(pa.timestamp(a.type.unit))
    return _floor(utc, "microsecond").cast(pa.timestamp("us", a.type.tz))


def strptime(a: Column, format: str, strict: bool = True) -> Column:
    if not is_text(a.type) and not is_null(a.type):
        raise mismatch("use strptime on", a)
    return once_each(functools.partial(_parse, format=format, strict=strict), a.cast(pa.string()))


def _parse(texts: Column, format: str, strict: bool) -> Column:
    def python(text: str) -> datetime | None:
        try:
            return datetime.strptime(text, format)
        except ValueError as error:
            if strict or "bad directive" in str(error):
                raise
            return None

    used = _directives(format)
    if not set("Ymd") <= used <= set("YmdHMS"):
        return by_value(python, pa.timestamp("us", "UTC" if "z" in used else None), texts)
    # Arrow takes February 30 for a day in March, so it is believed only if it gives the text back.
    seconds = pc.strptime(texts, format, "s", error_is_null=True)
    same = pc.equal(pc.strftime(seconds, format), texts)
    in_range = pc.greater_equal(pc.year(seconds), scalar(datetime.min.year))
    doubtful = pc.invert(pc.coalesce(pc.and_(same, in_range), scalar(False)))
    return corrected(seconds.cast(pa.timestamp("us")), doubtful, python, texts)


def _directives(format: str) -> set[str]:
    return set(re.findall(r"%(.?)", format, re.DOTALL))


def _timestamps(verb: str, a: Column) -> Column:
    if not is_moment(a.type) and not is_null(a.type):
        raise mismatch(verb, a)
    return a if pa.types.is_timestamp(a.type) else a.cast(pa.timestamp("s"))
