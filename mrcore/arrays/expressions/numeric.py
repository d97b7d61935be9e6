"""Python's `round`, and functions of its `math` module, on Arrow columns."""

from __future__ import annotations

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, numbers
from mrcore.arrays.expressions.columns import (
    Column,
    corrected,
    is_decimal,
    is_null,
    widened,
)
from mrcore.arrays.values import decimal_arithmetic, decimals
from mrcore.arrays.values.casts import cast
from mrcore.arrays.values.compare import by_value, family, mismatch


def rounded(a: Column, digits: int) -> Column:
    if is_null(a.type):
        return a
    a = _numbers("round", a)
    if pa.types.is_floating(a.type):
        return _round_floats(a, digits)
    if is_decimal(a.type):
        return decimal_arithmetic.rounded(a, digits)
    if digits < -18 or pa.types.is_uint64(a.type):  # Arrow's powers of ten have 64 bits
        return by_value(lambda value: round(value, digits), pa.int64(), a)
    return a if digits >= 0 else pc.round(a, digits, round_mode="half_to_even")


def _round_floats(a: Column, digits: int) -> Column:
    """Scale, round and scale back, which is exact unless the scaling itself made a tie."""
    if digits == 0:
        return pc.round(a, round_mode="half_to_even")
    if abs(digits) > decimals.EXACT_POWERS:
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
    if is_decimal(a.type):
        a = decimals.rounded(a, 0, "down" if name == "floor" else "up")
    elif pa.types.is_floating(a.type):
        a = pc.call_function(name, [a])
    return cast(a, pa.int64())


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
    return cast(_numbers(verb, a), pa.float64())
