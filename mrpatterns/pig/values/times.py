"""Pig's datetime: an instant, to the millisecond, and the offset from UTC that it is shown in."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from mrpatterns.pig.errors import Mistake

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND, MINUTE = timedelta(milliseconds=1), timedelta(minutes=1)

OFFSET_BITS = 12
NO_OFFSET = 1 << (OFFSET_BITS - 1)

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
    bits are the offset, in minutes.

    >>> as_iso(unpacked(packed(from_iso("1969-07-20T15:17:40-05:00"))))
    '1969-07-20T15:17:40.000-05:00'
    """
    offset = (time.utcoffset() or timedelta()) // MINUTE
    return (milliseconds(time) << OFFSET_BITS) + offset + NO_OFFSET


def unpacked(number: int) -> datetime:
    since_1970, offset = divmod(number, 1 << OFFSET_BITS)
    return (EPOCH + since_1970 * MILLISECOND).astimezone(timezone((offset - NO_OFFSET) * MINUTE))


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
