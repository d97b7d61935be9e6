"""What `encode_key` gives for decimals, worked out for a whole column at once.

A decimal such as 19.99 equals no float. Its key is the nearest float, then the nearest float to
what that leaves over, and so on for 21 terms. Stored hashes depend on exactly those bytes.

A decimal of scale s is `digits / (5**s * 2**s)`, so everything left over is `rest / 5**s * 2**k`
with a `rest` below 5**s. Integers of 64 bits therefore find each term exactly, even if they wrap.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Flags, Indices, Numbers, numbers
from mrcore.arrays.long_integers import words_of
from mrcore.arrays.values import decimals
from mrcore.arrays.values.keys import TERMS

_LEAST_POWER = -1074
"""The smallest float is 2 to this power."""
_TERM = np.dtype([("bits", ">u8"), ("sign of the rest", "u1")])
_KEY = np.dtype([("tag", "S1"), ("terms", _TERM, TERMS + 1)])


class Encoded(NamedTuple):
    floats: pa.Array
    """The nearest float to each decimal."""
    exact: Flags
    """Which decimals equal their floats."""
    keys: pa.Array
    known: Flags
    """Which of the `keys` are right. False for a value that is a finite binary fraction."""


@np.errstate(all="ignore")
def encode_decimals(column: pa.Array) -> Encoded:
    """The keys of a column that has no nulls, and a scale from 0 to `EXACT_POWERS`."""
    scale, floats = column.type.scale, decimals.to_floats(column, pa.float64())
    divisor, nearest = 5**scale, numbers(floats)
    rest = words_of(column)[:, 0].astype(np.int64)
    power = np.full(len(column), -scale)
    # The first rest is only known to be below half of a float's last place, which may be large.
    known = np.spacing(abs(nearest)) * 10.0**scale < 2.0**53
    rest, power = _left_over(rest, power, nearest, divisor)
    exact = known & (rest == 0)
    known &= rest % divisor != 0

    keys = np.empty(len(column), _KEY)
    keys["tag"] = b"N"
    for place in range(TERMS + 1):
        term, bits = keys["terms"][:, place], (nearest + 0.0).view(np.uint64)
        term["bits"] = np.where(bits >> np.uint64(63), ~bits, bits | np.uint64(2**63))
        if place == TERMS:
            term["sign of the rest"] = 1
            break
        term["sign of the rest"] = np.sign(rest) + 1
        nearest = np.ldexp(rest / divisor, power)
        rest, power = _left_over(rest, power, nearest, divisor)
        known &= 2 * abs(rest) <= divisor  # or `ldexp` has rounded a tiny float a second time
    buffers = [None, pa.py_buffer(keys.view(np.uint8))]
    texts = pa.Array.from_buffers(pa.binary(_KEY.itemsize), len(keys), buffers).cast(pa.binary())
    return Encoded(floats, exact, texts, known)


def _left_over(
    rest: Indices, power: Indices, nearest: Numbers, divisor: int
) -> tuple[Indices, Indices]:
    """`rest / divisor * 2**power - nearest`, as a new rest and power."""
    last_place = np.maximum(np.frexp(nearest)[1] - 53, _LEAST_POWER)
    last_place[nearest == 0] = _LEAST_POWER
    mantissa = np.ldexp(nearest, -last_place).astype(np.int64)
    common = np.minimum(power, last_place)
    return (rest << (power - common)) - (mantissa * divisor << (last_place - common)), common
