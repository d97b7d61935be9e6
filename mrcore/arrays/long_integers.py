"""Columns of 256-bit integers, for the digits of decimals that do not fit in 64 bits.

Arrow adds, multiplies and compares them. Its long division is sometimes wrong: on 27.0, the
decimal(38, 18) 18446744073709551615 rounds to 18446744068757791458. So division is done here.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Flags, Indices, Numbers, array, numbers, present
from mrcore.arrays.types import MOST_DIGITS

KIND = pa.decimal256(1, 0)
"""Arrow checks the digits that types allow and not those of values, so this type claims one."""


def words_of(column: pa.Array) -> Numbers:
    """A view of a decimal column: a row of signed words for each value, the lowest word first."""
    word = np.dtype(np.int32 if column.type.bit_width == 32 else np.int64)
    each = column.type.byte_width // word.itemsize
    if not len(column):
        return np.zeros((0, each), word)
    start = column.offset * column.type.byte_width
    return np.frombuffer(column.buffers()[1], word, each * len(column), start).reshape(-1, each)


def from_words(words: Numbers, kind: pa.DataType, valid: Flags | None = None) -> pa.Array:
    """The reverse of `words_of`. Words beyond the width of the type are left out."""
    kept = words[:, : max(kind.bit_width // 64, 1)]
    data = np.ascontiguousarray(kept, np.int32 if kind.bit_width == 32 else np.int64)
    validity = None if valid is None or valid.all() else array(valid).buffers()[1]
    return pa.Array.from_buffers(kind, len(words), [validity, pa.py_buffer(data)])


def from_short(integers: Indices, kind: pa.DataType = KIND, valid: Flags | None = None) -> pa.Array:
    """A decimal column with these digits. The caller knows that they fit the type."""
    if kind.bit_width <= 64:
        return from_words(integers[:, None], kind, valid)
    words = np.empty((len(integers), kind.bit_width // 64), np.int64)
    words[:, 0] = integers
    for place in range(1, words.shape[1]):
        np.right_shift(integers, 63, out=words[:, place])
    return from_words(words, kind, valid)


def from_python(integers: Sequence[int]) -> pa.Array:
    data = b"".join(integer.to_bytes(32, "little", signed=True) for integer in integers)
    return pa.Array.from_buffers(KIND, len(integers), [None, pa.py_buffer(data)])


@functools.cache
def power_of_ten(exponent: int) -> pa.Array:
    """A column of one value, `10**exponent`. It stops at 10**76, which no decimal reaches."""
    return from_python([10 ** min(max(exponent, 0), MOST_DIGITS)])


def apply(kernel: str, a: pa.Array, b: pa.Array) -> pa.Array:
    """Arrow's "add", "subtract" or "multiply", which wrap, or one of its comparisons.

    Either column may be a single value that stands for every row.
    """
    pair = [a, b] if len(a) == len(b) else [c[0] if len(c) == 1 else c for c in (a, b)]
    result = pc.call_function(kernel, pair)
    return result.view(KIND) if pa.types.is_decimal(result.type) else result


def has_at_most(integers: pa.Array, digits: int) -> Flags:
    """Which are present, and have no more than so many decimal digits."""
    short = apply("less", pc.abs(integers), power_of_ten(digits))
    return np.asarray(numbers(short) & present(short))


def divide(a: pa.Array, b: pa.Array, rounding: str) -> tuple[pa.Array, Flags]:
    """The whole quotients, and which of them are exact. Raises ZeroDivisionError.

    `rounding` is "down", "up", "towards_zero" or "half_to_even".
    """
    valid = present(a) & present(b)
    rough_divisors = _roughly(b)
    if (valid & (rough_divisors == 0)).any():
        raise ZeroDivisionError("division by zero")
    signs = from_short(np.where(rough_divisors < 0, -1, 1) * valid)
    rest, divisors = apply("multiply", a, signs), pc.abs(b)
    rough_divisors = np.where(valid, abs(rough_divisors), np.inf)
    quotients = from_short(np.zeros(len(valid), np.int64), KIND, valid)
    # Floats estimate about 50 bits of a quotient at a time. Exact comparisons settle the last one.
    while True:
        steps = np.floor(_roughly(rest) / rough_divisors)
        if not (abs(steps) > 1).any():
            too_much = numbers(apply("greater_equal", rest, divisors))
            steps = (too_much * 1.0 - (words_of(rest)[:, -1] < 0)) * valid
        if not steps.any():
            break
        step = _from_floats(steps)
        quotients = apply("add", quotients, step)
        rest = apply("subtract", rest, apply("multiply", step, divisors))

    exact, rounds_up = _roughly(rest) == 0, np.full(len(valid), rounding == "up")
    if rounding == "towards_zero":
        rounds_up = words_of(quotients)[:, -1] < 0
    elif rounding == "half_to_even":
        past_half = _roughly(apply("subtract", rest, apply("subtract", divisors, rest)))
        rounds_up = (past_half > 0) | ((past_half == 0) & (words_of(quotients)[:, 0] % 2 == 1))
    return apply("add", quotients, from_short((rounds_up & ~exact).astype(np.int64))), exact


def _roughly(integers: pa.Array) -> Numbers:
    """Floats that are right to about 50 bits, and 0 only for 0."""
    words = words_of(integers)
    floats = words[:, 0].astype(np.float64)
    for place in range(1, 4):  # a negative word has borrowed 1 from the word above it
        floats += (words[:, place] + (words[:, place - 1] < 0) * 1.0) * 2.0 ** (64 * place)
    return floats


def _from_floats(whole: Numbers) -> pa.Array:
    shifts = np.maximum(np.frexp(whole)[1] - 53, 0)
    mantissas = from_short(np.ldexp(whole, -shifts).astype(np.int64))
    if not shifts.any():
        return mantissas
    powers = from_python([1 << shift for shift in range(shifts.max() + 1)])
    return apply("multiply", mantissas, powers.take(array(shifts)))
