"""Decimals as the integers that they are stored as: 19.99 at scale 2 has the digits 1999.

Nearly all real decimals have digits that fit in 64 bits, whatever their type allows. NumPy then
works on those. Wider ones go to Arrow's 256-bit kernels, and only the very widest to Python.
Every function takes decimals of any width, and integers as decimals of scale 0.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Flags, Indices, Numbers, array, filled, only, present
from mrcore.arrays.types import MOST_DIGITS, decimal_type, digits_of

SHORT = 18
"""An integer of so many decimal digits always fits in 64 bits."""
EXACT_POWERS = 22
"""10.0 ** 22 is the largest power of ten that a float holds exactly."""


def scale_of(column: pa.Array) -> int:
    return int(getattr(column.type, "scale", 0))


def words_of(column: pa.Array) -> Numbers:
    """A view of a decimal column: a row of signed words for each value, the lowest word first."""
    word = np.dtype(np.int32 if column.type.bit_width == 32 else np.int64)
    each = column.type.byte_width // word.itemsize
    if not len(column):
        return np.zeros((0, each), word)
    start = column.offset * column.type.byte_width
    return np.frombuffer(column.buffers()[1], word, each * len(column), start).reshape(-1, each)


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


def from_digits(digits: Indices, kind: pa.DataType, valid: Flags | None = None) -> pa.Array:
    """The reverse of `short_digits`. The caller knows that the digits fit the type."""
    if kind.bit_width <= 64:
        words = np.ascontiguousarray(digits, f"int{kind.bit_width}")
    else:
        words = np.empty((len(digits), kind.bit_width // 64), np.int64)
        words[:, 0] = digits
        np.right_shift(digits[:, None], 63, out=words[:, 1:])
    validity = None if valid is None else array(valid).buffers()[1]
    return pa.Array.from_buffers(kind, len(digits), [validity, pa.py_buffer(words)])


def validity(column: pa.Array) -> Flags | None:
    """Which values are present, or None if all are."""
    return present(column) if column.null_count else None


def largest(digits: Indices) -> int:
    return max(int(digits.max(initial=0)), -int(digits.min(initial=0)))


def as_wide(column: pa.Array) -> pa.Array:
    """The values in 256 bits, as the type that allows the most digits at their scale."""
    return column.cast(pa.decimal256(MOST_DIGITS, scale_of(column)))


def length(column: pa.Array) -> int:
    """How many digits the longest value has."""
    ends = pc.min_max(as_wide(column).view(pa.decimal256(MOST_DIGITS, 0))).as_py().values()
    return max(len(str(abs(int(end or 0)))) for end in ends)


def long_digits(column: pa.Array) -> list[int | None]:
    """The digits of each value as Python's integers."""
    whole = as_wide(column).view(pa.decimal256(MOST_DIGITS, 0))
    return [None if value is None else int(value) for value in whole.to_pylist()]


def from_long_digits(digits: list[int | None], kind: pa.DataType) -> pa.Array:
    """The reverse of `long_digits`, with null for each value that is too long for the type."""
    limit = 10**kind.precision
    kept = [value if value is not None and abs(value) < limit else None for value in digits]
    data = b"".join((n or 0).to_bytes(kind.byte_width, "little", signed=True) for n in kept)
    valid = array(np.array([value is not None for value in kept], np.bool_))
    return pa.Array.from_buffers(kind, len(kept), [valid.buffers()[1], pa.py_buffer(data)])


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
            return from_digits(digits, kind, None if valid.all() else valid)
    if length(column) + max(shift, 0) <= MOST_DIGITS:  # or Arrow might wrap on the way
        try:
            return as_wide(column).cast(pa.decimal256(kind.precision, kind.scale)).cast(kind)
        except pa.ArrowInvalid:
            pass
    up, down = 10 ** max(shift, 0), 10 ** max(-shift, 0)
    exact = [None if n is None or n % down else n * up // down for n in long_digits(column)]
    return from_long_digits(exact, kind)


def whole(column: pa.Array, rounding: str) -> pa.Array:
    """The values rounded to whole numbers: "down", "up" or "towards_zero". They stay decimals."""
    scale, digits = scale_of(column), short_digits(column)
    if scale <= 0:
        return column
    if digits is not None and scale <= SHORT:
        floors, rest = np.divmod(digits, 10**scale)
        if rounding != "down":
            floors += (rest != 0) & ((digits < 0) | (rounding == "up"))
        return from_digits(floors, pa.decimal128(SHORT + 1, 0), validity(column))
    return pc.round(as_wide(column), 0, round_mode=rounding)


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
