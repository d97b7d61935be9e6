"""Decimals as the integers that they are stored as: 19.99 at scale 2 has the digits 1999.

Nearly all real decimals have digits that fit in 64 bits, whatever their type allows. NumPy then
works on those. Longer digits are worked on as `long_integers`.
Every function takes decimals of any width, and integers as decimals of scale 0.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays import long_integers
from mrcore.arrays.batches import Indices, Numbers, filled, only, present
from mrcore.arrays.long_integers import from_short, from_words, power_of_ten, words_of
from mrcore.arrays.types import MOST_DIGITS, decimal_type, digits_of
from mrcore.errors import Error

SHORT = 18
"""An integer of so many decimal digits always fits in 64 bits."""
EXACT_POWERS = 22
"""10.0 ** 22 is the largest power of ten that a float holds exactly."""
_PLAIN_PLACES = 6
"""Arrow writes a decimal of up to so many places with no exponent."""
_MORE_PLACES = 24


def scale_of(column: pa.Array) -> int:
    return int(getattr(column.type, "scale", 0))


def short_digits(column: pa.Array) -> Indices | None:
    """The digits of each value, and 0 for null. None if some do not fit in 64 bits."""
    if not pa.types.is_decimal(column.type):
        values = filled(column)
        too_large = values.dtype == np.uint64 and values.max(initial=0) >= 2**63
        return None if too_large else values.astype(np.int64, copy=False)
    words = words_of(column)
    if column.null_count:
        words = words * present(column)[:, None]
    low = np.ascontiguousarray(words[:, 0], np.int64)
    if column.type.precision > SHORT:
        signs = low >> 63
        if any((words[:, place] != signs).any() for place in range(1, words.shape[1])):
            return None
    return low


def largest(digits: Indices) -> int:
    return max(int(digits.max(initial=0)), -int(digits.min(initial=0)))


def as_wide(column: pa.Array) -> pa.Array:
    """The values in 256 bits, as the type that allows the most digits at their scale."""
    return column.cast(pa.decimal256(MOST_DIGITS, scale_of(column)))


def long_digits(column: pa.Array) -> pa.Array:
    """The digits of each value, as `long_integers`."""
    return as_wide(column).view(long_integers.KIND)


def length(column: pa.Array) -> int:
    """How many digits the longest value has."""
    ends = pc.min_max(long_digits(column)).as_py().values()
    return max(len(str(abs(int(end or 0)))) for end in ends)


def from_python_digits(digits: list[int | None], kind: pa.DataType) -> pa.Array:
    """Decimals with these digits, and null for each that is too long for the type."""
    limit = 10**kind.precision
    valid = np.array([n is not None and abs(n) < limit for n in digits], np.bool_)
    kept = [n if n and fits else 0 for n, fits in zip(digits, valid, strict=True)]
    return from_words(words_of(long_integers.from_python(kept)), kind, valid)


def as_sorting_bytes(column: pa.Array) -> pa.Array:
    """Bytes that sort as the values do: the highest byte first, with the sign bit flipped."""
    octets = words_of(column).view(np.uint8)[:, ::-1].copy()
    octets[:, 0] ^= 0x80
    buffers = [column.is_valid().buffers()[1] if column.null_count else None, pa.py_buffer(octets)]
    fixed = pa.Array.from_buffers(pa.binary(column.type.byte_width), len(column), buffers)
    return fixed.cast(pa.binary())


def rescaled(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The same values in a decimal type, with null for each that the type cannot hold exactly."""
    shift = kind.scale - scale_of(column)
    digits = short_digits(column)
    if digits is not None and abs(shift) <= SHORT:
        valid = present(column)
        if shift < 0:
            digits, rest = np.divmod(digits, 10**-shift)
            valid &= rest == 0
        factor, limit = 10 ** max(shift, 0), 10**kind.precision
        if (top := largest(digits) * factor) < 2**63:
            digits = digits * factor
            if top >= limit:
                valid &= abs(digits) < limit
            return from_short(digits, kind, valid)
    long = long_digits(column)
    if shift < 0:
        long, exact = long_integers.divide(long, power_of_ten(-shift), "down")
        valid = exact & long_integers.has_at_most(long, kind.precision)
    else:
        valid = long_integers.has_at_most(long, kind.precision - shift)
        long = long_integers.apply("multiply", long, power_of_ten(shift))
    return from_words(words_of(long), kind, valid)


def rounded(column: pa.Array, places: int, rounding: str) -> pa.Array:
    """The values at a scale of `places` or less. `rounding` is as in `long_integers.divide`."""
    dropped, digits = scale_of(column) - places, short_digits(column)
    if dropped <= 0:
        return column
    if digits is None or dropped > SHORT:
        long, _ = long_integers.divide(long_digits(column), power_of_ten(dropped), rounding)
        return long.view(pa.decimal256(MOST_DIGITS, places))
    floors, rest = np.divmod(digits, 10**dropped)
    if rounding == "half_to_even":
        floors += 2 * rest + floors % 2 > 10**dropped
    elif rounding != "down":
        floors += (rest != 0) & ((digits < 0) | (rounding == "up"))
    return from_short(floors, pa.decimal128(SHORT + 1, places), present(column))


def to_integers(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The values in an integer type, with null for each that has a fraction or is too large."""
    column = rescaled(column, pa.decimal128(sum(digits_of(pa.uint64())), 0))
    low, high = words_of(column).T
    if pa.types.is_uint64(kind):
        return only(present(column) & (high == 0), np.ascontiguousarray(low).view(np.uint64))
    limits = np.iinfo(str(kind))
    fits = (high == low >> 63) & (low >= limits.min) & (low <= limits.max)
    return only(present(column) & fits, low.astype(limits.dtype))


def to_floats(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The nearest float to each decimal. Arrow's own cast is often one off."""
    scale, digits = scale_of(column), short_digits(column)
    exact = digits is not None and largest(digits) <= 2**53 and 0 <= scale <= EXACT_POWERS
    if digits is not None and exact and pa.types.is_float64(kind):
        # Both sides are exact as floats, so the division is the only rounding.
        return only(present(column), digits / 10.0**scale)
    return column.cast(pa.string()).cast(kind)


def to_text(column: pa.Array) -> pa.Array:
    """Every place written out. Arrow's own cast gives `0E-18`, which readers take for a float.

    >>> to_text(pa.array([0, -12]).cast(pa.decimal128(27, 8))).to_pylist()
    ['0.00000000', '-12.00000000']
    """
    text, scale = column.cast(pa.string()), scale_of(column)
    if 0 <= scale <= _PLAIN_PLACES or not pc.match_substring(text, "E").true_count:
        return text
    digits = as_wide(column).view(pa.decimal256(MOST_DIGITS, 0)).cast(pa.string())
    if scale < 0:
        return pc.replace_substring_regex(digits, r"^(-?[1-9]\d*)$", r"\1" + "0" * -scale)
    padded = pc.ascii_lpad(pc.ascii_ltrim(digits, "-"), scale + 1, "0")
    unsigned = pc.binary_replace_slice(padded, -scale, -scale, ".")
    signed = pc.binary_replace_slice(unsigned, 0, 0, "-")
    return pc.if_else(pc.starts_with(digits, "-"), signed, unsigned)


def nearest_quotients(column: pa.Array, counts: Indices) -> Numbers:
    """The float nearest to each decimal over its count. Making floats first would round twice."""
    scale, digits = scale_of(column), short_digits(column)
    if digits is not None and scale >= 0:
        top = max(largest(digits), int(counts.max(initial=1)) * 10**scale)
        if top <= 2**53:
            return np.asarray(digits / (counts * 10.0**scale))
    # A quotient lies between two decimals of more places. Nearly always, one float is nearest both.
    more = max(min(_MORE_PLACES, MOST_DIGITS - max(length(column), scale) - 1), 0)
    dividends = long_integers.apply("multiply", long_digits(column), power_of_ten(more))
    below, exact = long_integers.divide(dividends, from_short(counts), "down")
    above = long_integers.apply("add", below, from_short((~exact).astype(np.int64)))
    kind = pa.decimal256(MOST_DIGITS, scale + more)
    low, high = (filled(to_floats(end.view(kind), pa.float64())) for end in (below, above))
    quotients = low.copy()
    for row in np.flatnonzero(low != high).tolist():
        quotients[row] = Fraction(column[row].as_py()) / int(counts[row])
    return quotients


def sums(column: pa.Array, add: Callable[[Indices], Indices]) -> pa.Array:
    """Sums of decimals in the widest type, given a function that makes those sums of integers."""
    kind, digits = pa.decimal256(MOST_DIGITS, scale_of(column)), short_digits(column)
    if digits is not None and largest(digits) * len(digits) < 2**63:
        return from_short(add(digits), kind)
    # Long addition, in eight pieces of 32 bits.
    pieces = words_of(as_wide(column)).view(np.uint32) * present(column)[:, None]
    if (pieces[:, 7] + np.uint32(1) > 1).any():  # the top piece is room for the carries
        raise Error("A decimal of over 67 digits is too large to sum. Cast the field to float.")
    places, carry = [], np.zeros(1, np.int64)
    for piece in pieces.T:
        carry = carry + add(piece.astype(np.int64))
        places.append((carry & 0xFFFFFFFF).astype(np.uint32))
        carry >>= 32
    return pa.Array.from_buffers(kind, len(carry), [None, pa.py_buffer(np.stack(places, axis=1))])


def in_one_type(a: pa.Array, b: pa.Array) -> tuple[pa.Array, pa.Array] | None:
    """Two columns at one scale and width, or None if no decimal holds the values of both."""
    scale = max(scale_of(a), scale_of(b))
    precision = max(length(column) + scale - scale_of(column) for column in (a, b))
    if precision > MOST_DIGITS:
        return None
    kind = decimal_type(precision, scale)
    return rescaled(a, kind), rescaled(b, kind)


def aligned(a: pa.Array, b: pa.Array) -> tuple[Indices, Indices] | None:
    """The digits of both at the larger scale, if they are small enough to add in 64 bits."""
    scale, found = max(scale_of(a), scale_of(b)), []
    for column in a, b:
        digits, factor = short_digits(column), 10 ** (scale - scale_of(column))
        if digits is None:
            return None
        surely_small = 10 ** sum(digits_of(column.type)) * factor <= 2**62
        if not surely_small and max(largest(digits), 1) * factor >= 2**62:
            return None
        found.append(digits if factor == 1 else digits * factor)
    return found[0], found[1]
