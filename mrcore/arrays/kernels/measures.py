"""Arithmetic on columns of numbers and times, which neither wraps nor rounds before it must.

`plan.measures` is this module. The names in `__all__` are public.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, Numbers, array, filled, numbers, only, present
from mrcore.arrays.types import TICKS_A_SECOND
from mrcore.arrays.values import decimal_arithmetic, decimals
from mrcore.arrays.values.casts import cast
from mrcore.errors import Error

__all__ = [
    "column",
    "difference",
    "exact",
    "filled",
    "moved",
    "only",
    "present",
    "spread",
    "weights",
]


def column(batch: Batch, field: str) -> pa.Array:
    """A field as integers, doubles, or times in units of a microsecond or less."""
    values = batch[field]
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_null(kind) or getattr(kind, "unit", "") == "ns":
        return values
    if pa.types.is_boolean(kind):
        return cast(values, pa.int64())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return cast(values, pa.float64())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return cast(values, pa.timestamp("us", getattr(kind, "tz", None)))
    if pa.types.is_duration(kind):
        return cast(values, pa.duration("us"))
    if pa.types.is_time(kind):
        return cast(values, pa.time64("us"))
    advice = "Give it a type with types= or field(...).cast(...)."
    if kind == pa.string():
        advice += ' If a cell such as NA means no value, pass nulls=["NA"].'
    raise Error(f"Field {field!r} is {kind}, not a number or a time. " + advice)


def exact(batch: Batch, field: str) -> pa.Array:
    """As `column`, but decimals stay decimals. `difference` and `moved` take those too."""
    values = batch[field]
    return values if pa.types.is_decimal(values.type) else column(batch, field)


def weights(batch: Batch, field: str | None) -> Numbers:
    """The weight of each record: 1 with no field, and 0 where it is null. Durations are seconds."""
    if field is None:
        return np.ones(len(batch))
    values = column(batch, field)
    found = difference(values, pa.nulls(len(values), values.type))
    if len(bad := found[~np.isfinite(found) | (found < 0)]):
        raise Error(
            f"Weights must be finite and at least 0, but {field!r} has {bad[0]:g}. "
            "Filter such records out, or derive a weight with `with_fields`."
        )
    return found


def difference(a: pa.Array, b: pa.Array) -> Numbers:
    """`a - b` as floats, and in seconds for times. Exact numbers are subtracted first."""
    if pa.types.is_decimal(a.type):
        if a.type.precision == 38:  # so that no difference is too large for the type
            a = decimals.as_wide(a)
        gaps = a if pa.types.is_null(b.type) else decimal_arithmetic.subtract(a, b)
        return np.array(filled(cast(gaps, pa.float64())))
    x, y = filled(a), filled(b)
    if x.dtype.kind == "f":
        return np.asarray(x - y)
    if x.itemsize < 8 or (_is_small(x) and _is_small(y)):
        wide = x.dtype == y.dtype == np.int64
        ticks = (x - y).astype(np.float64) if wide else np.subtract(x, y, dtype=np.float64)
    else:
        (x_high, x_low), (y_high, y_low) = halves(x), halves(y)
        ticks = (x_high - y_high) * 2.0**32 + (x_low - y_low)
    return np.asarray(ticks / TICKS_A_SECOND[a.type.unit] if is_time(a) else ticks)


def moved(origins: pa.Array, by: Numbers) -> pa.Array:
    """The reverse of `difference`: times stay times, and numbers become floats."""
    if pa.types.is_decimal(origins.type):
        origins = cast(origins, pa.float64())
    if not is_time(origins):
        return only(present(origins), filled(origins) + by)
    ticks = filled(origins) + numbers(spread(by, origins))
    return only(present(origins), array(ticks).view(origins.type))


def spread(amounts: Numbers, like: pa.Array) -> pa.Array:
    """Differences between values `like` these: durations for times, and else floats."""
    if not is_time(like):
        return array(amounts)
    ticks = np.rint(np.nan_to_num(amounts) * TICKS_A_SECOND[like.type.unit])
    return array(ticks.astype(np.int64)).view(pa.duration(like.type.unit))


@np.errstate(all="ignore")
def between(low: pa.Array, high: pa.Array, share: Numbers) -> pa.Array:
    """The values that lie this share of the way from `low` to `high`."""
    if pa.types.is_decimal(low.type):
        # Between whole digits, a half or a quarter is exact, so only the division rounds.
        x, y = decimals.short_digits(low), decimals.short_digits(high)
        plain = 0 <= low.type.scale <= decimals.EXACT_POWERS
        if plain and x is not None and y is not None and _is_small(x) and _is_small(y):
            return array(numbers(between(array(x), array(y), share)) / 10.0**low.type.scale)
        low, high = cast(low, pa.float64()), cast(high, pa.float64())
    a, b = filled(low), filled(high)
    if is_time(low):
        gap = (b - a).view(np.uint64)  # right even where the subtraction wraps
        return array(a + np.rint(gap * share).astype(np.uint64).view(np.int64)).view(low.type)
    a, b = a.astype(np.float64), b.astype(np.float64)
    # Measured from the nearer end, as NumPy does. That fails only where the gap is infinite.
    near = np.where(share < 0.5, a + (b - a) * share, b - (b - a) * (1 - share))
    far = np.where(share == 0, a, a * (1 - share) + b * share)
    return array(np.where(np.isfinite(b - a), near, far) + 0.0)


def is_time(values: pa.Array) -> bool:
    return bool(pa.types.is_temporal(values.type))


def halves(integers: Numbers) -> tuple[Indices, Indices]:
    """`high` and `low`, such that each integer is `high * 2**32 + low`."""
    wide = integers if integers.dtype == np.uint64 else integers.astype(np.int64, copy=False)
    return (wide >> 32).view(np.int64), (wide & 0xFFFFFFFF).view(np.int64)


def _is_small(integers: Numbers) -> bool:
    """Whether floats hold them all exactly."""
    return bool(int(integers.min(initial=0)) >= -(2**53) and int(integers.max(initial=0)) <= 2**53)
