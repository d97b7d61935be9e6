"""Where an expression changes a type: `cast`, and values of two types put in one column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, filled, only, present
from mrcore.arrays.expressions.columns import Column, is_decimal, is_integer, is_null
from mrcore.arrays.types import TICKS_A_SECOND, as_type, unify_types
from mrcore.arrays.values import casts, decimals, zones
from mrcore.arrays.values.compare import compare, family, in_full
from mrcore.errors import Error


def cast(a: Column, target: pa.DataType | str, strict: bool = True) -> Column:
    """`target` is a type, or else "timestamp" or "duration" as they are named with no unit."""
    kind = as_type(target)
    counts_ticks = pa.types.is_timestamp(kind) or pa.types.is_duration(kind)
    convert = casts.cast if strict else casts.cast_or_null
    if counts_ticks and family(a.type) == "number" and not pa.types.is_boolean(a.type):
        if isinstance(target, str):
            raise casts.needs_unit(kind)
        return convert(a, pa.int64()).view(kind)
    return convert(_part_asked_for(a, kind), kind)


def _part_asked_for(a: Column, kind: pa.DataType) -> Column:
    """What Python's `int` and `bool` keep of a number, and `date` and `time` of a timestamp."""
    if is_integer(kind) and pa.types.is_floating(a.type):
        return pc.trunc(a)
    if is_integer(kind) and is_decimal(a.type):
        return decimals.rounded(a, 0, "towards_zero")
    if pa.types.is_boolean(kind) and family(a.type) == "number":
        return compare("!=", a, array(np.zeros(1, np.int8)))
    if pa.types.is_timestamp(a.type) and (pa.types.is_date(kind) or pa.types.is_time(kind)):
        unit = a.type.unit
        days, rest = np.divmod(filled(zones.on_clock(a)), zones.DAY * TICKS_A_SECOND[unit])
        if pa.types.is_date(kind):
            return only(present(a), days * zones.DAY).view(pa.timestamp("s"))
        return only(present(a), rest * (10**9 // TICKS_A_SECOND[unit])).view(pa.time64("ns"))
    return a


def fill_null(a: Column, b: Column) -> Column:
    if not is_null(a.type) and not is_null(b.type) and family(a.type) != family(b.type):
        raise TypeError(f"cannot fill {a.type} with {b.type}")
    a, b = in_full(a, b)
    if a.type != b.type:  # a value that is not used need not fit
        a, b = in_one_type([a, only(~present(a), b) if not is_null(b.type) else b])
    return a if is_null(a.type) else pc.coalesce(a, b)


def in_one_type(columns: Sequence[Column]) -> list[Column]:
    """The columns in one type that holds all their values exactly."""
    kind = pa.null()
    for column in columns:
        try:
            kind = unify_types(kind, column.type, "")
        except Error:
            raise TypeError(
                f"the values must be alike, not {kind} and {column.type}. "
                "Use cast() to change a type"
            ) from None
    return [casts.cast(column, kind, rounding=False) for column in columns]
