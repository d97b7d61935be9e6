"""Totals: sums that are exact, and cannot wrap however large they grow on the way.

Start with `of`, add them up with `Groups.sum`, and end with `value` or `mean`. `plan.totals` is
this module. The names in `__all__` are public.

A total is a struct that stands for `high * 2**32 + low`, both in the type of what was added.
Floats and decimals are all in `low`. Where batches of integers meet batches of floats or
decimals, both halves change type, and still stand for the same total.
"""

from __future__ import annotations

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Numbers, Parts, array, filled, numbers, only, present
from mrcore.arrays.kernels import folds, measures
from mrcore.arrays.types import MOST_DIGITS
from mrcore.arrays.values import decimal_arithmetic, decimals
from mrcore.errors import Error

__all__ = ["mean", "of", "value"]

_HALVES = ["total high", "total low"]


def of(batch: Batch, field: str) -> pa.Array:
    """The total of each of a field's values alone. A timestamp counts as the time since 1970."""
    values = batch[field]
    if not pa.types.is_duration(values.type):
        values = measures.exact(batch, field)
    if pa.types.is_uint64(values.type):
        high, low = measures.halves(filled(values))
        return _total(array(high), only(present(values), low))
    if pa.types.is_integer(values.type) and values.type != pa.int64():
        values = values.cast(pa.int64())
    high_type = values.type if _is_whole(values) else pa.null()
    return _total(_nulls(len(values), high_type), values)


def is_total(values: pa.Array) -> bool:
    return bool(pa.types.is_struct(values.type) and values.type.names == _HALVES)


def add(totals: Parts, groups: int) -> pa.Array:
    """The fold of totals."""
    halves = [(values.flatten(), ids) for values, ids in totals]
    highs, lows = ([(both[half], ids) for both, ids in halves] for half in (0, 1))
    kind = lows[0][0].type
    if pa.types.is_decimal(kind):
        return _total(folds.add(highs, groups), folds.add_decimals(lows, groups, narrow=True))
    if not _is_whole(lows[0][0]):
        return _total(folds.add(highs, groups), folds.add(lows, groups))
    words = folds.exact_sums(lows, groups)
    high, low = measures.halves(words[:, 0])
    if words.shape[1] > 1:
        high = (high & 0xFFFFFFFF) | words[:, 1] << 32
    if used := [(values, ids) for values, ids in highs if values.null_count < len(values)]:
        high += folds.exact_sums(used, groups)[:, 0]
    return _total(array(high).view(kind), folds.where_any(lows, array(low).view(kind)))


def value(totals: pa.Array, field: str) -> pa.Array:
    """Totals that `Groups.sum` gave, as plain numbers. `field` is named if they cannot be."""
    high, low = _halves(totals)
    if pa.types.is_decimal(low.type):
        kind = decimal_arithmetic.result_type(MOST_DIGITS, low.type.scale)
        try:
            return decimal_arithmetic.fitted(_as_decimals(high, low), kind)
        except ArithmeticError:
            raise _too_large(field, f"{kind.precision} digits") from None
    if not _is_whole(low):
        return only(present(low), _as_floats(high, low))
    if measures.is_time(low) and not pa.types.is_duration(low.type):
        raise Error(f"Field {field!r} is {low.type}, and of times only durations add up.")
    highs = filled(high)
    if highs.min(initial=0) < -(2**31) or highs.max(initial=0) >= 2**31:
        raise _too_large(field, "64 bits")
    sums = highs << 32
    sums += filled(low)
    return only(present(low), array(sums).view(low.type))


def mean(totals: pa.Array, counts: pa.Array) -> pa.Array:
    """Totals that `Groups.sum` gave, divided by counts. The mean of times is a time."""
    high, low = _halves(totals)
    divisors = np.maximum(numbers(counts), 1)
    if pa.types.is_decimal(low.type):
        return only(present(low), decimals.nearest_quotients(_as_decimals(high, low), divisors))
    if not measures.is_time(low):
        return only(present(low), _as_floats(high, low) / divisors)
    if low.type.unit in ("s", "ms"):  # so that the mean of whole seconds keeps its fraction
        high, low = (half.cast(pa.duration("us")) for half in (high, low))
    # Long division, as a float cannot hold a timestamp to the tick.
    upper, rest = np.divmod(filled(high), divisors)
    lower = np.rint((rest * 2.0**32 + filled(low)) / divisors).astype(np.int64)
    return only(present(low), array((upper << 32) + lower).view(low.type))


@functools.lru_cache(4)
def _nulls(length: int, kind: pa.DataType) -> pa.Array:
    """A source's batches are mostly of one length, and can share the half that they do not use."""
    return pa.nulls(length, kind)


def _total(high: pa.Array, low: pa.Array) -> pa.Array:
    return pa.StructArray.from_arrays([high, low], _HALVES)


def _halves(totals: pa.Array) -> list[pa.Array]:
    """The high and low halves. With no records, the column may lack the type of totals."""
    return totals.flatten() if is_total(totals) else [totals, totals]


def _is_whole(values: pa.Array) -> bool:
    return measures.is_time(values) or bool(pa.types.is_integer(values.type))


def _as_floats(high: pa.Array, low: pa.Array) -> Numbers:
    return filled(high) * 2.0**32 + filled(low)


def _as_decimals(high: pa.Array, low: pa.Array) -> pa.Array:
    """`high` has values only where some of what was added came as integers."""
    if pa.types.is_null(high.type):
        return low
    shifted = decimal_arithmetic.multiply(high, array(np.array([2**32])))
    return pc.coalesce(decimal_arithmetic.add(low, shifted), low)


def _too_large(field: str, room: str) -> Error:
    return Error(f"The sum of {field!r} does not fit in {room}. Cast it to float.")
