"""Datetimes to and from text, in the patterns of Joda-Time, such as `yyyy-MM-dd HH:mm`."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.values import times

_MONTHS = [
    *["January", "February", "March", "April", "May", "June", "July"],
    *["August", "September", "October", "November", "December"],
]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_NUMBERS: dict[str, tuple[int, Callable[[datetime], int]]] = {
    # For each letter of a format: the most digits that the number usually has, and the number.
    "y": (4, lambda time: time.year),
    "Y": (4, lambda time: time.year),
    "C": (2, lambda time: time.year // 100),
    "x": (4, lambda time: time.isocalendar().year),
    "w": (2, lambda time: time.isocalendar().week),
    "e": (1, lambda time: time.isoweekday()),
    "M": (2, lambda time: time.month),
    "d": (2, lambda time: time.day),
    "D": (3, lambda time: time.timetuple().tm_yday),
    "H": (2, lambda time: time.hour),
    "k": (2, lambda time: time.hour or 24),
    "K": (2, lambda time: time.hour % 12),
    "h": (2, lambda time: time.hour % 12 or 12),
    "m": (2, lambda time: time.minute),
    "s": (2, lambda time: time.second),
}
_WORDS = {
    "M": "|".join(f"{name}|{name[:3]}" for name in _MONTHS),
    "E": "|".join(f"{name}|{name[:3]}" for name in _DAYS),
    "S": r"\d{1,9}",
    "a": "AM|PM",
    "G": "AD",
    "Z": r"Z|[-+]\d\d(?::?\d\d)?|[A-Za-z]+(?:/\w+)*",
    "z": "UTC|GMT|[ECMP][SD]T",
}
_HOURS = {"h": range(1, 13), "K": range(12), "k": range(1, 25)}
_AMERICAN_ZONES = {"E": "New_York", "C": "Chicago", "M": "Denver", "P": "Los_Angeles"}
"""Joda takes EST and EDT alike for New York, whatever the season."""


@functools.lru_cache(256)
def _pieces(pattern: str) -> list[tuple[str, str]]:
    """Each piece is a letter and its run, or no letter and some plain text."""
    pieces = []
    for found in re.finditer(r"([A-Za-z])\1*|''|'((?:[^']|'')*)'?|.", pattern, re.DOTALL):
        if found[1] and found[1] not in _NUMBERS | _WORDS:
            raise Mistake(f"{found[1]} means nothing in a date's format. For text, put it in \\'.")
        plain = found[0] if found[2] is None else found[2]
        pieces.append((found[1] or "", plain.replace("''", "'")))
    return pieces


def check(pattern: str, zone: str = "UTC") -> None:
    """Refuse a constant format or zone that is not understood."""
    _pieces(pattern)
    times.zone_named(zone)


def _is_number(letter: str, run: str) -> bool:
    return letter in _NUMBERS and not (letter == "M" and len(run) > 2)


def written(time: datetime, pattern: str) -> str:
    """A time as text, in a format of Joda's.

    >>> written(read("4/7/21 3:05 pm", "d/M/yy h:mm a"), "EEE d MMMM yyyy 'at' HH:mmZZ")
    'Sun 4 July 2021 at 15:05+00:00'
    """
    return "".join(_written(time, *piece) if piece[0] else piece[1] for piece in _pieces(pattern))


def _written(time: datetime, letter: str, run: str) -> str:
    if _is_number(letter, run):
        digits = str(_NUMBERS[letter][1](time)).zfill(len(run))
        return digits[-2:] if run in ("yy", "YY", "xx") else digits
    if letter in "ME":
        name = _MONTHS[time.month - 1] if letter == "M" else _DAYS[time.weekday()]
        return name if len(run) > 3 else name[:3]
    if letter == "S":
        return f"{time.microsecond:06}".ljust(len(run), "0")[: len(run)]
    if letter in "Zz":
        offset = time.isoformat()[-6:]
        if run in ("Z", "ZZ"):
            return offset if run == "ZZ" else offset.replace(":", "")
        if letter == "z" and (name := time.tzname() or "").isalpha():
            return name
        return offset if time.utcoffset() else "UTC"
    if letter == "G":
        return "AD"
    return "PM" if time.hour >= 12 else "AM"


@functools.lru_cache(256)
def _regex(pattern: str) -> re.Pattern[str]:
    parts = []
    for letter, run in _pieces(pattern):
        if _is_number(letter, run):
            parts.append(rf"(\d{{1,{max(len(run), _NUMBERS[letter][0])}}})")
        else:
            parts.append(f"({_WORDS[letter] if letter else re.escape(run)})")
    # A short year that runs into the next number, as in yyMMdd, has just its two digits.
    pieces = _pieces(pattern)
    for at, (piece, following) in enumerate(itertools.pairwise(pieces)):
        if piece[1] in ("yy", "YY", "xx") and _is_number(*following):
            parts[at] = r"(\d\d)"
    return re.compile("".join(parts), re.IGNORECASE | re.ASCII)


def read(text: str, pattern: str, zone: str | None = None) -> datetime:
    """The time in `zone`, or else in a zone that the text names, or else in UTC."""
    if not (found := _regex(pattern).fullmatch(text)):
        raise ValueError("the text does not fit the format")
    target = written_in = times.zone_named(zone or "UTC")
    parts: dict[str, int] = {}
    for (letter, run), piece in zip(_pieces(pattern), found.groups(), strict=True):
        if run in ("yy", "YY", "xx") and letter and len(piece) == 2:
            first = date.today().year - 80
            parts[letter] = first + (int(piece) - first) % 100
        elif _is_number(letter, run):
            parts[letter] = int(piece)
        elif letter == "M":
            parts["M"] = [name[:3] for name in _MONTHS].index(piece[:3].title()) + 1
        elif letter == "S":
            parts["S"] = int(piece.ljust(3, "0")[:3])
        elif letter == "a":
            parts["a"] = 12 if piece.upper() == "PM" else 0
        elif letter in ("Z", "z"):
            city = _AMERICAN_ZONES.get(piece[0].upper()) if letter == "z" else None
            written_in = times.zone_named(f"America/{city}" if city else piece)
            if not zone and piece[0].isalpha():
                target = written_in
    for letter, hours in _HOURS.items():
        if letter in parts and parts[letter] not in hours:
            raise ValueError(f"{letter} is an hour from {hours[0]} to {hours[-1]}")
    day = _day(parts)
    hour = parts.get("h", parts.get("K", 0)) % 12 + parts.get("a", 0)
    hour = parts.get("H", parts.get("k", hour) % 24)
    clock = hour, parts.get("m", 0), parts.get("s", 0), parts.get("S", 0) * 1000
    return datetime(day.year, day.month, day.day, *clock, written_in).astimezone(target)


def _day(parts: dict[str, int]) -> date:
    usual_year = 2000 if parts.keys() & {"M", "d"} else 1970  # a leap year, for February 29
    year = parts.get("y", parts.get("Y", parts.get("x", usual_year)))
    if "w" in parts:
        return date.fromisocalendar(year, parts["w"], parts.get("e", 1))
    day = date(year, parts.get("M", 1), 1)
    if "D" in parts:  # the day of the year overrides the month, even in the slip 'yyyy-MM-DD'
        day = date(year, 1, 1) + timedelta(parts["D"] - 1)
    return day.replace(day=parts.get("d", day.day))
