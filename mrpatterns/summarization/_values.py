"""Arithmetic on columns of numbers and times, which neither wraps nor rounds before it must."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore.plan import Batch, array, numbers

Numbers = npt.NDArray[Any]

_TICKS_A_SECOND = {"us": 1e6, "ns": 1e9}


def measurable(batch: Batch, field: str) -> pa.Array:
    """A field as integers, doubles, or times in units of a microsecond or less."""
    values = batch[field]
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_null(kind) or getattr(kind, "unit", "") == "ns":
        return values
    if pa.types.is_boolean(kind):
        return values.cast(pa.int64())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return values.cast(pa.float64())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return values.cast(pa.timestamp("us", getattr(kind, "tz", None)))
    if pa.types.is_duration(kind):
        return values.cast(pa.duration("us"))
    if pa.types.is_time(kind):
        return values.cast(pa.time64("us"))
    nulls = ' If a cell such as NA means no value, read with nulls=["NA"].'
    raise mr.Error(
        f"Field {field!r} is {kind}, not a number or a time. "
        "Give it a type with `types=` or `field(...).cast(...)`." + nulls * (kind == pa.string())
    )


def is_time(values: pa.Array) -> bool:
    return bool(pa.types.is_temporal(values.type))


def present(values: pa.Array) -> Numbers:
    return numbers(values.is_valid())


def filled(values: pa.Array) -> Numbers:
    """The values, with times as ticks and 0 for null."""
    if pa.types.is_null(values.type):
        return np.zeros(len(values))
    return np.where(present(values), numbers(values), 0) if values.null_count else numbers(values)


def only(valid: Numbers, values: pa.Array | Numbers) -> pa.Array:
    """The values where `valid`, and null elsewhere."""
    column = array(values) if isinstance(values, np.ndarray) else values
    if valid.all():
        return column
    return pc.if_else(array(valid), column, pa.nulls(len(column), column.type))


def halves(integers: Numbers) -> tuple[Numbers, Numbers]:
    """`high` and `low`, such that each integer is `high * 2**32 + low`."""
    wide = integers if integers.dtype == np.uint64 else integers.astype(np.int64, copy=False)
    return (wide >> 32).astype(np.int64), (wide & 0xFFFFFFFF).astype(np.int64)


def difference(a: pa.Array, b: pa.Array) -> Numbers:
    """`a - b` as floats, and in seconds for times. Large integers are subtracted first."""
    if filled(a).dtype.kind == "f":
        return np.asarray(filled(a) - filled(b))
    (a_high, a_low), (b_high, b_low) = halves(filled(a)), halves(filled(b))
    ticks = (a_high - b_high) * 2.0**32 + (a_low - b_low)
    return np.asarray(ticks / _TICKS_A_SECOND[a.type.unit] if is_time(a) else ticks)


def moved(origins: pa.Array, by: Numbers) -> pa.Array:
    """The reverse of `difference`: times stay times, and numbers become floats."""
    if not is_time(origins):
        return only(present(origins), filled(origins) + by)
    ticks = filled(origins) + numbers(spread(by, origins))
    return only(present(origins), array(ticks).view(origins.type))


def spread(amounts: Numbers, like: pa.Array) -> pa.Array:
    """Differences between values `like` these: durations for times, and else floats."""
    if not is_time(like):
        return array(amounts)
    ticks = np.rint(np.nan_to_num(amounts) * _TICKS_A_SECOND[like.type.unit])
    return array(ticks.astype(np.int64)).view(pa.duration(like.type.unit))
