"""Pig's datetime: an instant, to the millisecond, and the offset from UTC that it is shown in."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.values import arrays

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND, MINUTE = timedelta(milliseconds=1), timedelta(minutes=1)

OFFSET_BITS = 12
NO_OFFSET = 1 << (OFFSET_BITS - 1)

_NAMES_BY_OFFSET = {
    -660: "SST",
    -600: "HST",
    -540: "AKST HDT",
    -480: "PST AKDT",
    -420: "MST PDT",
    -360: "CST MDT",
    -300: "EST CDT",
    -240: "AST EDT",
    -210: "NST",
    -180: "ADT",
    -150: "NDT",
    0: "GMT WET",
    60: "CET BST WEST WAT IST",
    120: "EET CEST CAT SAST IST",
    180: "EEST EAT MSK IDT",
    300: "PKT",
    330: "IST",
    420: "WIB",
    480: "CST HKT AWST WITA",
    540: "JST KST WIT",
    570: "ACST",
    600: "AEST",
    630: "ACDT",
    660: "AEDT",
    720: "NZST",
    780: "NZDT",
}
_NAMED = [(name, minutes) for minutes, names in _NAMES_BY_OFFSET.items() for name in names.split()]
"""The short names that a datetime keeps. Each one's place here is its code in `packed`."""

_CODES = {zone: code for code, zone in enumerate(_NAMED)}
_OFFSETS = np.arange(-NO_OFFSET, NO_OFFSET)
_OFFSETS[: len(_NAMED)] = [minutes for _, minutes in _NAMED]

_IS_IT_MILLISECONDS = "ToDate takes milliseconds since 1970: divide a finer unit first."

_ISO = re.compile(
    r"""(?: (?P<year>\d{4}) (?: -(?P<month>\d\d?) (?:-(?P<day>\d\d?))?
                              | -(?P<ordinal>\d{3}) | -W(?P<week>\d\d) (?:-(?P<weekday>\d))? )? )?
    (?: [T ] (?: (?P<hour>\d\d?) (?: :(?P<minute>\d\d?) (?: :(?P<second>\d\d?)
        (?:[.,](?P<fraction>\d+))? )? )? )? (?P<zone>Z|[-+]\d\d(?::?\d\d)?)? )?""",
    re.VERBOSE | re.ASCII,
)


def milliseconds(time: datetime) -> int:
    return (time - EPOCH) // MILLISECOND


def packed(time: datetime) -> int:
    """One integer, since an Arrow timestamp cannot have a zone for each value.

    The high bits are the milliseconds since 1970, so the integers sort as the instants do. The low
    bits are the offset in minutes, or the code of a short name such as EDT.

    >>> as_iso(unpacked(packed(from_iso("1969-07-20T15:17:40-05:00"))))
    '1969-07-20T15:17:40.000-05:00'
    """
    offset = (time.utcoffset() or timedelta()) // MINUTE
    code = _CODES.get((time.tzname() or "", offset), offset + NO_OFFSET)
    return (milliseconds(time) << OFFSET_BITS) + code


def unpacked(number: int) -> datetime:
    since_1970, code = divmod(number, 1 << OFFSET_BITS)
    offset = int(_OFFSETS[code]) * MINUTE
    zone = timezone(offset, _NAMED[code][0]) if code < len(_NAMED) else timezone(offset)
    try:
        return (EPOCH + since_1970 * MILLISECOND).astimezone(zone)
    except OverflowError:
        raise mr.Error(
            f"A datetime is outside the years 1 to 9999. {_IS_IT_MILLISECONDS}"
        ) from None


def instants(column: pa.Array) -> arrays.Numbers:
    """The milliseconds since 1970 of packed datetimes."""
    return np.asarray(plan.numbers(column) >> OFFSET_BITS)


def clocks(column: pa.Array) -> arrays.Numbers:
    """As `instants`, but by the clock of each datetime's own zone."""
    offsets = _OFFSETS[plan.numbers(column) % (1 << OFFSET_BITS)]
    return np.asarray(instants(column) + offsets * 60_000)


def from_milliseconds(column: pa.Array) -> pa.Array:
    numbers, valid = plan.numbers(column).astype(np.int64), plan.present(column)
    shifted = numbers << OFFSET_BITS
    if (too_far := numbers[valid & (shifted >> OFFSET_BITS != numbers)]).size:
        raise mr.Error(f"{too_far[0]} is over 70,000 years from 1970. {_IS_IT_MILLISECONDS}")
    return arrays.only(valid, shifted + NO_OFFSET)


def as_iso(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def from_iso(text: str) -> datetime:
    """Any leading part of an ISO 8601 time. With no zone, it is in UTC."""
    if not text or not (found := _ISO.fullmatch(text)):
        raise ValueError(f"{text!r} is not a time in ISO 8601, such as 2024-05-01T12:30:00Z")

    def part(name: str, default: int = 0) -> int:
        return int(found[name] or default)

    if found["week"]:
        day = date.fromisocalendar(part("year"), part("week"), part("weekday", 1))
    else:
        day = date(part("year", 1970), part("month", 1), part("day", 1))
        day += timedelta(days=part("ordinal", 1) - 1)
    thousandths = int((found["fraction"] or "").ljust(3, "0")[:3])
    clock = part("hour"), part("minute"), part("second"), thousandths * 1000
    return datetime(day.year, day.month, day.day, *clock, zone_named(found["zone"] or "Z"))


def zone_named(name: str) -> tzinfo:
    """An offset such as `+05:30`, or a name such as `Europe/Oslo`."""
    if name in ("Z", "UTC", "GMT"):
        return UTC
    if offset := re.fullmatch(r"([-+])(\d\d):?(\d\d)?", name):
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return timezone(int(f"{offset[1]}{minutes}") * MINUTE)
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Mistake(f"There is no time zone {name!r}. Write +01:00 or Europe/Oslo.") from None
