"""Sort keys: columns that the engine sorts as Pig sorts the values."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.values import arrays, times
from mrpatterns.pig.values.python import BOX, has_boxes, to_values
from mrpatterns.pig.values.types import (
    BOOLEAN,
    BYTEARRAY,
    CHARARRAY,
    DATETIME,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    Type,
)


def sorts_as_integer(type: Type) -> bool:
    """Whether `sort_key` gives a long for this type, and not bytes."""
    return type in (BOOLEAN, INT, LONG, FLOAT, DOUBLE, DATETIME)


def sort_key(type: Type, column: pa.Array) -> pa.Array:
    """A column of longs or bytes that sorts in Pig's order. Null stays null."""
    valid = plan.present(column)
    if type in (FLOAT, DOUBLE):
        numbers = plan.numbers(column.cast(pa.float64()))
        bits = np.where(np.isnan(numbers), np.nan, numbers).view(np.int64)
        return arrays.only(valid, np.where(bits < 0, bits ^ (2**63 - 1), bits))
    if type == DATETIME:
        return arrays.only(valid, times.instants(column))
    if sorts_as_integer(type):
        return column.cast(pa.int64())
    if type == CHARARRAY or (type == BYTEARRAY and not has_boxes(column)):
        return column.view(pa.binary())
    values = to_values(column, type)
    keys = [value if isinstance(value, bytes) else BOX + ordered(value) for value in values]
    return arrays.only(valid, plan.binary(keys))


def ordered(value: Any) -> bytes:
    """Bytes that sort as the value does. Null is least, and a short tuple is before a long one.

    >>> sorted([10, None, -2.5, Decimal("9.99"), 0, -10], key=ordered)
    [None, -10, -2.5, 0, Decimal('9.99'), 10]
    """
    match value:
        case None:
            return b"0"
        case datetime():
            return ordered(times.milliseconds(value))
        case int() | float() | Decimal():
            return b"1" + _ordered_number(Decimal(value))
        case str():
            return ordered(value.encode())
        case bytes():
            return b"2" + value.replace(b"\0", b"\0\xff") + b"\0\0"
    items = [ordered(item) for item in (value.items() if isinstance(value, dict) else value)]
    in_order = items if isinstance(value, tuple) else sorted(items)
    return b"3" + len(items).to_bytes(4) + b"".join(in_order)


def _ordered_number(number: Decimal) -> bytes:
    if number.is_nan():
        return b"5"
    if number.is_infinite():
        return b"0" if number < 0 else b"4"
    if not number:
        return b"2"
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0").encode()
    size = (number.adjusted() + 2**63).to_bytes(8) + digits + b"\0"
    return b"3" + size if number > 0 else b"1" + bytes(255 - byte for byte in size)
