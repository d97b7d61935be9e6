"""Python's `round`, and functions of its `math` module, on Arrow columns."""

from __future__ import annotations

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, numbers
from mrcore.arrays.expressions.columns import (
    Column,
    by_value,
    corrected,
    family,
    is_integer,
    is_null,
    mismatch,
    widened,
)

_EXACT_POWERS = 22  # 10.0 ** 22 is the largest power of ten that a float holds exactly


def rounded(a: Column, digits: int) -> Column:
    if is_null(a.type):
        return a
    a = _numbers("round", a)
    if pa.types.is_floating(a.type):
        return _round_floats(a, digits)
    if digits >= getattr(a.type, "scale", 0):
        return a
    if is_integer(a.type):
        if digits < -18:  # Arrow refuses a power of ten that is over 64 bits
            return by_value(lambda value: round(value, digits), a.type, a)
        return pc.round(a, digits, round_mode="half_to_even")
    # A decimal needs room for one more digit, since 9.99 can become 10.00.
    precision = max(a.type.precision, a.type.scale - digits) + 1
    decimal = pa.decimal128 if precision <= 38 else pa.decimal256
    wide = a.cast(decimal(min(precision, 76), a.type.scale))
    return pc.round(wide, digits, round_mode="half_to_even")


def _round_floats(a: Column, digits: int) -> Column:
    """Scale, round and scale back, which is exact unless the scaling itself made a tie."""
    if digits == 0:
        return pc.round(a, round_mode="half_to_even")
    if abs(digits) > _EXACT_POWERS:
        return by_value(lambda value: round(value, digits), a.type, a)
    power = 10.0 ** abs(digits)
    with np.errstate(all="ignore"):
        scaled = numbers(a) * power if digits > 0 else numbers(a) / power
        nearest = np.rint(scaled)
        result = nearest / power if digits > 0 else nearest * power
        doubtful = (abs(scaled - nearest) == 0.5) | (abs(scaled) >= 2.0**52)
    with_nulls = pc.if_else(a.is_valid(), array(result), a)
    return corrected(with_nulls, array(doubtful), lambda value: round(value, digits), a)


def floor(a: Column) -> Column:
    return _to_integer("floor", a)


def ceil(a: Column) -> Column:
    return _to_integer("ceil", a)


def _to_integer(name: str, a: Column) -> Column:
    a = _numbers(f"take the {name} of", a)
    if pa.types.is_decimal(a.type):
        return by_value(getattr(math, name), pa.int64(), a)
    whole = pc.call_function(name, [a]) if pa.types.is_floating(a.type) else a
    try:
        return whole.cast(pa.int64())
    except pa.ArrowInvalid:
        raise ValueError("a value is NaN, or too large for an integer of 64 bits") from None


def log(a: Column) -> Column:
    return pc.ln_checked(_floats("take the logarithm of", a))


def sqrt(a: Column) -> Column:
    return pc.sqrt_checked(_floats("take the square root of", a))


def exp(a: Column) -> Column:
    a = _floats("take the exponential of", a)
    result = pc.exp(a)
    return corrected(result, pc.is_inf(result), math.exp, a)  # Python raises where it overflows


def _numbers(verb: str, a: Column) -> Column:
    if family(a.type) not in ("number", "null"):
        raise mismatch(verb, a)
    return widened(a)


def _floats(verb: str, a: Column) -> Column:
    return _numbers(verb, a).cast(pa.float64(), safe=False)
