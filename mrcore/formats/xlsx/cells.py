"""Values as cells. One that a spreadsheet's number cannot hold is written as its text in CSV."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any

import pyarrow as pa

from mrcore.formats.formatting import as_text

_DIGITS = 15
"""Excel keeps so many digits of a number, and shows zeros for the rest."""

# A date is a number of days. Those before March 1900 are off by one, or cannot be shown.
_UNIX_EPOCH, _FIRST_DAY, _AFTER_LAST_DAY = 25_569, 61, 2_958_466
_TICKS_A_DAY = {"day": 1, "s": 86_400, "ms": 86_400_000, "us": 864 * 10**8, "ns": 864 * 10**11}


class _Number(float):
    """XlsxWriter formats a number with 16 digits, and a float may need 17."""

    def __format__(self, specification: str) -> str:
        return repr(self).upper().removesuffix(".0")


def number_format(kind: pa.DataType) -> str:
    """How a spreadsheet is to show the numbers of this type. Empty for its own choice."""
    if pa.types.is_date(kind):
        return "yyyy-mm-dd"
    if pa.types.is_timestamp(kind):
        return "yyyy-mm-dd hh:mm:ss"
    if pa.types.is_time(kind):
        return "hh:mm:ss"
    if pa.types.is_decimal(kind) and 0 < kind.scale <= _DIGITS:
        return "0." + "0" * int(kind.scale)
    return "0" if pa.types.is_integer(kind) else ""  # or a long id is shown as 1.2E+11


def cells_of(column: pa.Array) -> list[Any]:
    """Each value as a number, a boolean, text or None."""
    kind = column.type
    if pa.types.is_boolean(kind):
        return list(column.to_pylist())
    as_written: list[Any] = as_text(column).to_pylist()
    numbers: list[float | None]
    if pa.types.is_floating(kind):  # by its text, so that the float32 7.3 stays 7.3
        numbers = [text and float(text) for text in as_written]
    elif pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = [text and _if_exact(text) for text in as_written]
    elif _is_a_clock_reading(kind):
        numbers = _days(column)
    else:
        return as_written
    return [
        text if number is None or not math.isfinite(number) else _Number(number)
        for number, text in zip(numbers, as_written, strict=True)
    ]


def _if_exact(text: str) -> float | None:
    """
    >>> _if_exact("19.990000000000000000"), _if_exact("1234567890123456")
    (19.99, None)
    """
    if len(text) <= _DIGITS or Decimal(f"{float(text):.{_DIGITS}g}") == Decimal(text):
        return float(text)
    return None


def _is_a_clock_reading(kind: pa.DataType) -> bool:
    """Whether it is a date or a time with no zone. A cell has no place for a zone."""
    if pa.types.is_timestamp(kind):
        return kind.tz is None
    return bool(pa.types.is_date(kind) or pa.types.is_time(kind))


def _days(column: pa.Array) -> list[float | None]:
    kind = column.type
    ticks = column.view(pa.int32() if kind.bit_width == 32 else pa.int64()).to_pylist()
    unit = "day" if pa.types.is_date32(kind) else "ms" if pa.types.is_date64(kind) else kind.unit
    per_day = _TICKS_A_DAY[unit]
    if pa.types.is_time(kind):
        return [None if tick is None else tick / per_day for tick in ticks]
    days = (math.nan if tick is None else tick / per_day + _UNIX_EPOCH for tick in ticks)
    return [day if _FIRST_DAY <= day < _AFTER_LAST_DAY else None for day in days]
