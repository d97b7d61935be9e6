"""Arithmetic on decimals, and on integers beside them. Only a result that does not fit is an error.

Sums, differences and products are exact. A quotient is rounded to 18 places, a half to the even
digit. Arrow's own operators refuse by type, however small the values are.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import pyarrow as pa

from mrcore.arrays import long_integers
from mrcore.arrays.batches import Numbers
from mrcore.arrays.long_integers import apply
from mrcore.arrays.loops import loops
from mrcore.arrays.types import MOST_DIGITS, decimal_type, digits_of
from mrcore.arrays.values import decimals
from mrcore.arrays.values.compare import in_full, with_nulls_of
from mrcore.arrays.values.decimals import length, long_digits, scale_of

QUOTIENT_PLACES = 18
_ROOM = 18
"""A result's type leaves at least so many digits before the point, if it may need them."""


def result_type(whole: int, scale: int, *operands: pa.Array) -> pa.DataType:
    """A type for results that may have so many digits before the point, and after it.

    Other programs read at most 38 digits, so it has more only if it must, or an operand has.
    """
    wide = scale + _ROOM > 38 or any(sum(digits_of(column.type)) > 38 for column in operands)
    return decimal_type(max(min(whole + scale, MOST_DIGITS if wide else 38), 1), scale)


def fitted(result: pa.Array, kind: pa.DataType) -> pa.Array:
    """The decimals in the type of a result. Raises ArithmeticError if one does not fit."""
    typed = decimals.rescaled(result, kind)
    if typed.null_count > result.null_count:
        raise _too_long(kind)
    return typed


def add(a: pa.Array, b: pa.Array) -> pa.Array:
    return _add_or_subtract(operator.add, "add", a, b)


def subtract(a: pa.Array, b: pa.Array) -> pa.Array:
    return _add_or_subtract(operator.sub, "subtract", a, b)


def _add_or_subtract(
    meaning: Callable[[Any, Any], Any], kernel: str, a: pa.Array, b: pa.Array
) -> pa.Array:
    (whole_a, scale_a), (whole_b, scale_b) = digits_of(a.type), digits_of(b.type)
    kind = result_type(max(whole_a, whole_b) + 1, max(scale_a, scale_b), a, b)
    factors = 10 ** (kind.scale - scale_a), meaning(0, 10 ** (kind.scale - scale_b))
    if (short := _in_64_bits(a, b, kind, factors, multiply=False)) is not None:
        return short
    if alike := decimals.in_one_type(a, b):  # 256 bits hold twice the largest decimal
        return _from_long(apply(kernel, *map(long_digits, alike)), kind.scale, kind)
    return _by_value(meaning, kind, a, b)


def multiply(a: pa.Array, b: pa.Array) -> pa.Array:
    (whole_a, scale_a), (whole_b, scale_b) = digits_of(a.type), digits_of(b.type)
    scale = min(scale_a + scale_b, max(MOST_DIGITS - _ROOM, scale_a, scale_b))
    kind = result_type(whole_a + whole_b, scale, a, b)
    exact = scale == scale_a + scale_b
    if exact and (short := _in_64_bits(a, b, kind, (1, 1), multiply=True)) is not None:
        return short
    if length(a) + length(b) > MOST_DIGITS:
        return _by_value(operator.mul, kind, a, b)
    return _from_long(apply("multiply", long_digits(a), long_digits(b)), scale_a + scale_b, kind)


def divide(a: pa.Array, b: pa.Array) -> pa.Array:
    (whole_a, scale_a), scale_b = digits_of(a.type), scale_of(b)
    scale = max(QUOTIENT_PLACES, scale_a)
    kind = result_type(whole_a + scale_b, scale, a, b)
    shift = scale - scale_a + scale_b
    if shift < 0 or length(a) + shift > MOST_DIGITS:
        return _by_value(lambda x, y: round(x / y, scale), kind, a, b)
    dividends = apply("multiply", long_digits(a), long_integers.power_of_ten(shift))
    quotients, _ = long_integers.divide(dividends, long_digits(b), "half_to_even")
    return _from_long(quotients, scale, kind)


def rounded(a: pa.Array, places: int) -> pa.Array:
    """As Python's `round`: a half goes to the even digit, and the result has only those places."""
    whole, scale = digits_of(a.type)
    if places >= scale:
        return a
    kind = result_type(whole + 1, max(places, 0), a)  # 9.99 can become 10.00
    return fitted(decimals.rounded(a, places, "half_to_even"), kind)


def _too_long(kind: pa.DataType) -> ArithmeticError:
    wider = f'"decimal({MOST_DIGITS}, {kind.scale})" or ' if kind.precision < MOST_DIGITS else ""
    return ArithmeticError(f"a result does not fit {kind}. Cast to {wider}float first")


def _in_64_bits(
    a: pa.Array, b: pa.Array, kind: pa.DataType, factors: tuple[int, int], multiply: bool
) -> pa.Array | None:
    """The sum or product of the digits times their factors. None if 64 bits may not hold it."""
    x, y = _words(a), _words(b)
    if x is None or y is None or max(map(abs, factors)) >= 2**63:
        return None
    words, *sizes = loops.combine_digits(x, y, factors, multiply)
    bounds = [(size + 1) * abs(factor) for size, factor in zip(sizes, factors, strict=True)]
    if (math.prod(bounds) if multiply else sum(bounds)) >= 2**63:
        return None
    if kind.bit_width == 128:
        return with_nulls_of(a, b, long_integers.from_words(words, kind))
    return with_nulls_of(a, b, long_integers.from_short(words[:, 0], kind))


def _words(column: pa.Array) -> Numbers | None:
    if pa.types.is_decimal128(column.type) and not column.null_count:
        return long_integers.words_of(column)
    digits = decimals.short_digits(column)
    return None if digits is None else digits[:, None]


def _from_long(digits: pa.Array, scale: int, kind: pa.DataType) -> pa.Array:
    return fitted(digits.view(pa.decimal256(MOST_DIGITS, scale)), kind)


def _by_value(
    function: Callable[[Fraction, Fraction], Fraction], kind: pa.DataType, a: pa.Array, b: pa.Array
) -> pa.Array:
    """For values so long that even 256 bits might not hold the steps on the way."""

    def digits(x: Any, y: Any) -> int | None:
        if x is None or y is None:
            return None
        result = function(Fraction(x), Fraction(y)) * Fraction(10) ** kind.scale
        if result.denominator > 1 or abs(result) >= 10**kind.precision:
            raise _too_long(kind)
        return int(result)

    results = map(digits, *(column.to_pylist() for column in in_full(a, b)))
    return decimals.from_python_digits(list(results), kind)
