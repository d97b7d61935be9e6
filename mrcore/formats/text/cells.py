"""From text to typed values, exactly or not at all."""

from __future__ import annotations

import base64
import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import numbers
from mrcore.arrays.types import is_list, is_number
from mrcore.formats.text.casts import cast_or_null

SPACES = " \t\r\n\xa0\u202f"
GROUPERS = " \xa0\u202f'’"
"""What separates thousands, besides the point or comma that is not the decimal mark."""

_TIMES = ["", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "T%H:%M:%S"]
_UNAMBIGUOUS = ("%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d+))?S)?)?")
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}

Unreadable = Callable[[int, str, str, pa.DataType], None]
"""Told the row, field, text and type of each value that is not of its type."""


@dataclass(frozen=True)
class Spelling:
    """How a field's numbers and dates are written. ISO 8601 is always understood."""

    decimal: str | None = None
    """The decimal mark. Until it is known, it is a point and thousands are not separated."""
    dates: tuple[str, ...] = ()
    """`strptime` formats. One without a time of day may be followed by one."""


def as_text(kind: pa.DataType) -> pa.DataType:
    """The type with text in place of every simple value."""
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, as_text(field.type)) for field in kind])
    return pa.list_(as_text(kind.value_type)) if is_list(kind) else pa.string()


def convert(
    column: pa.Array,
    kind: pa.DataType,
    name: str,
    spelling: Callable[[str], Spelling],
    unreadable: Unreadable,
) -> pa.Array:
    """The column with its text, at any depth, read as `kind`. An unreadable value is null."""
    if column.type == kind:
        return column
    if column.null_count == len(column):
        return pa.nulls(len(column), kind)
    if pa.types.is_nested(kind) and column.type == pa.string():
        column = _checked(column, _from_json(column, kind), kind, name, unreadable)
    if pa.types.is_struct(kind):
        parts = [
            convert(part, field.type, f"{name}.{field.name}", spelling, unreadable)
            for part, field in zip(column.flatten(), kind, strict=True)
        ]
        valid = column.is_valid().buffers()[1]
        return pa.Array.from_buffers(kind, len(column), [valid], children=parts)
    if is_list(kind):
        starts = numbers(column.offsets)

        def in_list(item: int, *what: Any) -> None:
            unreadable(int(starts.searchsorted(item, "right")) - 1, *what)

        items = convert(column.values, kind.value_type, name, spelling, in_list)
        return pa.ListArray.from_arrays(column.offsets, items, kind, mask=column.is_null())
    return _checked(column, parse(column, kind, spelling(name)), kind, name, unreadable)


def _from_json(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    from mrcore.formats.json import exact_values as trees

    def refuse(*_: Any) -> None:
        raise ValueError

    return _one_by_one(texts, lambda t: trees.fit(trees.load(t), kind, "", refuse), as_text(kind))


def _checked(
    column: pa.Array, values: pa.Array, kind: pa.DataType, name: str, unreadable: Unreadable
) -> pa.Array:
    if values.null_count > column.null_count:
        lost = pc.and_(values.is_null(), is_filled(pc.utf8_trim(column, SPACES)))
        for row in pc.indices_nonzero(lost).to_pylist():
            unreadable(row, name, column[row].as_py(), kind)
    return values


def is_filled(texts: pa.Array) -> pa.Array:
    return pc.binary_length(texts).cast(pa.bool_())


def parse(texts: pa.Array, kind: pa.DataType, spelling: Spelling) -> pa.Array:
    """The values, with null for each text that is blank or is not exactly of that type.

    >>> texts = pa.array(["1.234,5", " 7 ", "1.5", "", "0x10"])
    >>> parse(texts, pa.float64(), Spelling(decimal=",")).to_pylist()
    [1234.5, 7.0, None, None, None]
    """
    if pa.types.is_null(kind):
        return pa.nulls(len(texts))
    if pa.types.is_binary(kind):
        return _one_by_one(texts, lambda text: base64.b64decode(text, validate=True), kind)
    if is_number(kind) or pa.types.is_decimal(kind):
        return _numbers(texts, kind, spelling.decimal)
    texts = pc.utf8_trim(texts, SPACES)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return _moments(texts, kind, spelling.dates)
    if pa.types.is_duration(kind):
        return _one_by_one(texts, lambda text: _ticks(text, kind.unit), pa.int64()).view(kind)
    if pa.types.is_time(kind):
        day = pc.replace_substring_regex(texts, r"^(\d\d:)", r"1970-01-01T\1")
        return cast_or_null(_matching(day, "1970-01-01T.*"), pa.timestamp(kind.unit)).cast(kind)
    return cast_or_null(only(texts, is_filled(texts)), kind)


def _numbers(texts: pa.Array, kind: pa.DataType, decimal: str | None) -> pa.Array:
    # Arrow alone would take 0x10 for 16, and 1e999 for infinity.
    if decimal != "," and not _holds(texts, b"xX"):
        try:
            values = texts.cast(kind)
            if not pa.types.is_floating(kind) or not pc.any(pc.is_inf(values)).as_py():
                return values
        except pa.ArrowInvalid:
            pass
    texts = pc.replace_substring(pc.utf8_trim(texts, SPACES), "−", "-")
    other_mark = {".": ",", ",": ".", None: ""}[decimal]
    group = f"[{GROUPERS}{other_mark}]"
    digits = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)"
    mark = re.escape(decimal or ".")
    number = rf"({digits}({mark}\d*)?|{mark}\d+)([eE][+-]?\d+)?"
    texts = _matching(texts, rf"[+-]?({number}|(?i:nan|inf|infinity))")
    texts = pc.replace_substring(pc.replace_substring_regex(texts, rf"^\+|{group}", ""), ",", ".")
    if pa.types.is_integer(kind):
        texts = _matching(pc.replace_substring_regex(texts, r"\.0*$", ""), r"-?\d+")
    values = cast_or_null(texts, kind)
    if pa.types.is_floating(kind):
        overflowed = pc.and_(pc.is_inf(values), pc.match_substring_regex(texts, r"\d"))
        values = only(values, pc.invert(overflowed))
    return values


def _holds(texts: pa.Array, characters: bytes) -> bool:
    """Whether any of the characters may be in any of the texts."""
    data = bytes(texts.buffers()[2] or b"")
    return any(character in data for character in characters)


def _moments(texts: pa.Array, kind: pa.DataType, formats: tuple[str, ...]) -> pa.Array:
    if not formats:
        try:
            return texts.cast(kind)
        except pa.ArrowInvalid:
            pass
    exact = kind if pa.types.is_timestamp(kind) else pa.timestamp("us")
    values = by_formats(texts, formats, exact)
    iso = _matching(only(texts, values.is_null()), r"\d{4}-\d\d-\d\d([T ]\d.*)?")
    iso = pc.replace_substring_regex(iso, r"(?:(\.\d*[1-9])|\.)0*(Z|[+-][\d:]+|)$", r"\1\2")
    zoned = pc.match_substring_regex(iso, r"[T ].*[Z+-]")
    in_utc = cast_or_null(only(iso, zoned), pa.timestamp(exact.unit, "UTC")).cast(exact)
    values = pc.coalesce(values, in_utc, cast_or_null(only(iso, pc.invert(zoned)), exact))
    values = pc.coalesce(values, by_formats(only(texts, values.is_null()), _UNAMBIGUOUS, exact))
    if pa.types.is_date(kind):
        values = only(values, pc.equal(values, pc.floor_temporal(values, unit="day")))
    return values.cast(kind)


def by_formats(texts: pa.Array, formats: tuple[str, ...], kind: pa.DataType) -> pa.Array:
    """Timestamps by the first format that fits each text, or null."""
    values = pa.nulls(len(texts), kind)
    for date in formats:
        for time in [""] if re.search("%[HIT]", date) else _TIMES:
            if texts.null_count == len(texts):
                return values
            found = _strptime(texts, date + time, kind)
            values, texts = pc.coalesce(values, found), only(texts, found.is_null())
    return values


def _strptime(texts: pa.Array, form: str, kind: pa.DataType) -> pa.Array:
    if kind.tz and "%z" not in form:
        return pa.nulls(len(texts), kind)
    if "%Y" in form:  # or C would take 1/2/24 for the year 24
        texts = _matching(texts, r".*\d{4}.*")
    if "%f" in form:  # which only Python knows
        found = _one_by_one(texts, lambda text: datetime.datetime.strptime(text, form), kind)
    else:
        found = pc.strptime(texts, format=form, unit=kind.unit, error_is_null=True)
    return found.cast(kind)


def _ticks(text: str, unit: str) -> int:
    """An ISO 8601 duration, or a bare number of units.

    >>> _ticks("-P1DT0.5S", "ms"), _ticks("42", "ms")
    (-86400500, 42)
    """
    match, places = _DURATION.fullmatch(text), _DIGITS[unit]
    if not match or not any(match.groups()[1:]):
        ticks = int(text)
    else:
        days, hours, minutes, seconds = (int(part or 0) for part in match.groups()[1:5])
        fraction = (match[6] or "").rstrip("0")
        if len(fraction) > places:
            raise ValueError(text)
        seconds += ((days * 24 + hours) * 60 + minutes) * 60
        ticks = int(f"{match[1]}{seconds}{fraction.ljust(places, '0')}")
    if not -(2**63) <= ticks < 2**63:
        raise ValueError(text)
    return ticks


def _one_by_one(texts: pa.Array, read: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    def attempt(text: str | None) -> Any:
        try:
            return None if text is None else read(text)
        except ValueError:
            return None

    return pa.array(map(attempt, texts.to_pylist()), kind)


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def _matching(texts: pa.Array, pattern: str) -> pa.Array:
    return only(texts, matches(texts, pattern))


def only(values: pa.Array, kept: pa.Array) -> pa.Array:
    return pc.if_else(kept, values, pa.nulls(len(values), values.type))
